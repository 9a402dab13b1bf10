import { parentPort, workerData } from "node:worker_threads";
import { readHere } from "./readers";

const loads = readHere(workerData.name, workerData.job);
parentPort?.on("message", () => parentPort?.postMessage(loads.next()));
