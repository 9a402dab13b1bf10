DROP INDEX `findings_worktree`;--> statement-breakpoint
CREATE INDEX `findings_rule` ON `findings` (`worktree`,`kind`,`last_at`);--> statement-breakpoint
CREATE INDEX `findings_open` ON `findings` (`worktree`,`kind`,`last_at`) WHERE detected = 'open';--> statement-breakpoint
DROP INDEX `events_session_kind`;--> statement-breakpoint
CREATE INDEX `events_session_kind` ON `events` (`session_id`,`kind`,`at`,`id`,`tool`,`tokens`);--> statement-breakpoint
ALTER TABLE `stale` ADD `since` integer;