import { relative } from "node:path";

/** In the config dir, where plugins keep files of their own too: also in `sessions/` and `plugins/data/`. */
const IN_CONFIG =
  /^(?:projects|tasks|todos|teams|plans|session-env|shell-snapshots|file-history|paste-cache|backups|debug|statsig|telemetry|ide|hookscope|skills|commands|agents|rules|output-styles)(?:\/|$)|^plugins\/(?!data(?:\/|$))|^sessions\/\d+\.[\w.]+$|^(?:history\.jsonl|CLAUDE\.md|(?:settings[\w.]*|keybindings|stats-cache|\.credentials)\.json)$/;

const ELSEWHERE = /\/\.claude\.json[\w.]*$|\/claude-\d+\/-/;

/** Whether a file or folder is one that the client keeps, given its config dirs. */
export const isClientsOwn = (path: string, configs: readonly string[]) =>
  ELSEWHERE.test(path) || configs.some((config) => IN_CONFIG.test(relative(config, path)));
