import { clientHas, type Feature, NEWEST_CLIENT } from "@/lib/claude/versions";

/** Whether the client in question has a feature. */
export type Has = (feature: Feature) => boolean;

/** A client whose version is not known is taken to be the newest. */
export const featuresOf =
  (version: string | null | undefined): Has =>
  (feature) =>
    clientHas(version ?? NEWEST_CLIENT, feature);
