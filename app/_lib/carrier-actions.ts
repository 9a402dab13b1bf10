"use server";

import * as z from "zod";
import type { CarrierSeen } from "@/components/findings/fixes";
import { baseName, oneLine } from "@/domain/text/format";
import { inspectCarrier, trashCarrier } from "@/lib/actions/findings/trash-carrier";
import { startOf } from "@/lib/ingest/shorten";
import { outcomeOf } from "./outcome";

const id = z.string().min(1);

export const askTrashCarrierAction = async (findingId: string) =>
  outcomeOf(id, findingId, async (context, checked) => {
    const { finding, path, text, version, isNewer } = await inspectCarrier(context, checked);
    const holds = text.trim() ? `holds “${oneLine(startOf(text, 1000))}”` : "is empty";
    return {
      subject: { findingId: finding.id, version },
      title: `Move ${baseName(path)} to the trash?`,
      text: [
        `${path} ${isNewer ? "was written after the hook last spoke, and now " : ""}${holds}.`,
        "The hook will no longer find it for any session, its owner included. You can undo this.",
      ].join("\n\n"),
      verb: "Move to the trash",
    };
  });

export const trashCarrierAction = async (seen: CarrierSeen) =>
  outcomeOf(z.object({ findingId: id, version: id }), seen, async (context, { findingId, version }) => {
    const { summary, trashId } = await trashCarrier(context, findingId, version);
    return { done: true, message: summary, trashIds: [trashId] };
  });
