DROP INDEX `findings_worktree`;--> statement-breakpoint
CREATE INDEX `findings_rule` ON `findings` (`worktree`,`kind`,`last_at`);--> statement-breakpoint
CREATE INDEX `findings_open` ON `findings` (`worktree`,`kind`,`last_at`) WHERE detected = 'open';--> statement-breakpoint
DROP INDEX `events_session_kind`;--> statement-breakpoint
CREATE INDEX `events_opening` ON `events` (`session_id`,`at`) WHERE (kind = 'UserPromptSubmit' and label like '/%' or kind = 'PreToolUse' and (tool = 'Skill' or tool in ('Bash', 'Write') and (label like '%loop%' or label like '%ralph%' or label like '%iterat%' or label like '%repeat%' or label like '%until%' or label like '%.local.md%' or label like '%state.%')));--> statement-breakpoint
CREATE INDEX `events_session_kind` ON `events` (`session_id`,`kind`,`at`,`id`,`tool`,`tokens`);--> statement-breakpoint
DROP INDEX `hook_runs_tally`;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `waited_ms` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `tool_use_id` text;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `plugin` text;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `effect` text;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `context_chars` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `context_hash` text;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `context_cut` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_runs` ADD `rewrite_hash` text;--> statement-breakpoint
CREATE INDEX `hook_runs_context` ON `hook_runs` (`session_id`,`at`) WHERE context_hash is not null;--> statement-breakpoint
CREATE INDEX `hook_runs_rewrite` ON `hook_runs` (`session_id`,`at`) WHERE rewrite_hash is not null;--> statement-breakpoint
CREATE INDEX `hook_runs_tally` ON `hook_runs` (`session_id`,`event`,`hook`,`verdict`,`tool`,`at`);--> statement-breakpoint
ALTER TABLE `hook_scripts` ADD `prints` integer;--> statement-breakpoint
ALTER TABLE `hook_scripts` ADD `lack` text;--> statement-breakpoint
ALTER TABLE `hook_tallies` ADD `waited_ms` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_tallies` ADD `context_chars` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_tallies` ADD `context_cuts` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `hook_tallies` ADD `rewrites` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `launches` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `goals` text;--> statement-breakpoint
ALTER TABLE `stale` ADD `since` integer;