CREATE TABLE `cursors` (
	`path` text PRIMARY KEY NOT NULL,
	`offset` integer NOT NULL,
	`stamp` text NOT NULL,
	`tail` text NOT NULL,
	`memory` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `dismissals` (
	`finding_id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `events` (
	`id` integer PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`session_id` text,
	`agent_id` text,
	`at` integer NOT NULL,
	`kind` text NOT NULL,
	`label` text NOT NULL,
	`tool` text,
	`tool_use_id` text,
	`file` text,
	`failed` integer NOT NULL,
	`duration_ms` integer,
	`tokens` integer NOT NULL,
	`observation` integer NOT NULL,
	`merged` text,
	`seen_by` integer NOT NULL,
	`key` text,
	`likeness` text,
	`since` integer
);
--> statement-breakpoint
CREATE INDEX `events_session` ON `events` (`session_id`,`at`);--> statement-breakpoint
CREATE INDEX `events_session_kind` ON `events` (`session_id`,`kind`,`at`);--> statement-breakpoint
CREATE INDEX `events_session_revision` ON `events` (`session_id`,`revision`);--> statement-breakpoint
CREATE INDEX `events_kind` ON `events` (`kind`,`at`);--> statement-breakpoint
CREATE INDEX `events_time` ON `events` (`at`);--> statement-breakpoint
CREATE INDEX `events_key` ON `events` (`session_id`,`key`) WHERE key is not null;--> statement-breakpoint
CREATE TABLE `findings` (
	`id` text PRIMARY KEY NOT NULL,
	`worktree` text NOT NULL,
	`kind` text NOT NULL,
	`status` text NOT NULL,
	`detected` text NOT NULL,
	`first_at` integer NOT NULL,
	`last_at` integer NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `findings_worktree` ON `findings` (`worktree`);--> statement-breakpoint
CREATE INDEX `findings_recent` ON `findings` (`last_at`,`id`);--> statement-breakpoint
CREATE INDEX `findings_status` ON `findings` (`status`,`last_at`);--> statement-breakpoint
CREATE TABLE `folders` (
	`session_id` text NOT NULL,
	`path` text NOT NULL,
	PRIMARY KEY(`session_id`, `path`)
);
--> statement-breakpoint
CREATE TABLE `hook_runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`session_id` text NOT NULL,
	`event` text NOT NULL,
	`hook` text NOT NULL,
	`via` text NOT NULL,
	`tool` text NOT NULL,
	`verdict` text NOT NULL,
	`at` integer NOT NULL,
	`duration_ms` integer
);
--> statement-breakpoint
CREATE INDEX `hook_runs_tally` ON `hook_runs` (`session_id`,`event`,`hook`,`verdict`,`at`);--> statement-breakpoint
CREATE TABLE `hook_scripts` (
	`worktree` text NOT NULL,
	`event` text NOT NULL,
	`hook` text NOT NULL,
	`path` text NOT NULL,
	`times` text,
	`problem` text,
	PRIMARY KEY(`worktree`, `event`, `hook`)
);
--> statement-breakpoint
CREATE TABLE `hook_tallies` (
	`session_id` text NOT NULL,
	`event` text NOT NULL,
	`hook` text NOT NULL,
	`via` text NOT NULL,
	`tool` text NOT NULL,
	`verdict` text NOT NULL,
	`runs` integer NOT NULL,
	`total_ms` integer NOT NULL,
	`worst_ms` integer NOT NULL,
	`durations` text NOT NULL,
	`first_at` integer NOT NULL,
	`last_at` integer NOT NULL,
	PRIMARY KEY(`session_id`, `event`, `hook`, `verdict`, `via`, `tool`)
);
--> statement-breakpoint
CREATE INDEX `hook_tallies_recent` ON `hook_tallies` (`last_at`);--> statement-breakpoint
CREATE TABLE `loops` (
	`id` text PRIMARY KEY NOT NULL,
	`path` text NOT NULL,
	`folder` text NOT NULL,
	`worktree` text NOT NULL,
	`plugin` text NOT NULL,
	`declared_owner` text,
	`owner` text,
	`prompt` text NOT NULL,
	`cue` text,
	`active` integer NOT NULL,
	`iteration` integer,
	`max_iterations` integer,
	`completion_promise` text,
	`damage` text,
	`status` text NOT NULL,
	`started_at` integer NOT NULL,
	`inactive_since` integer,
	`ended_at` integer,
	`end_reason` text
);
--> statement-breakpoint
CREATE INDEX `loops_worktree` ON `loops` (`worktree`);--> statement-breakpoint
CREATE INDEX `loops_status` ON `loops` (`status`);--> statement-breakpoint
CREATE TABLE `observations` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`session_id` text NOT NULL,
	`source` text NOT NULL,
	`position` text NOT NULL,
	`agent_id` text,
	`at` integer NOT NULL,
	`since` integer,
	`key` text,
	`kind` text NOT NULL,
	`data` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `observations_position` ON `observations` (`session_id`,`source`,`position`);--> statement-breakpoint
CREATE TABLE `processes` (
	`session_id` text NOT NULL,
	`pid` integer NOT NULL,
	`start` text NOT NULL,
	`host` text NOT NULL,
	`namespace` text NOT NULL,
	`held_at` integer NOT NULL,
	`released_at` integer,
	PRIMARY KEY(`session_id`, `pid`, `start`)
);
--> statement-breakpoint
CREATE TABLE `arrivals` (
	`hour` integer PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tombstones` (
	`id` text PRIMARY KEY NOT NULL,
	`until` integer NOT NULL,
	`forgotten` integer NOT NULL,
	`erasing` integer
);
--> statement-breakpoint
CREATE INDEX `tombstones_erasing` ON `tombstones` (`erasing`) WHERE erasing is not null;--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`project` text,
	`worktree` text,
	`repository` text,
	`branch` text,
	`parent_id` text,
	`client_version` text,
	`transcript` text,
	`task_list` text,
	`title` text,
	`first_prompt` text,
	`first_prompt_at` integer,
	`status` text NOT NULL,
	`activity` text NOT NULL,
	`activity_at` integer,
	`started_at` integer NOT NULL,
	`last_event_at` integer NOT NULL,
	`opened_at` integer,
	`closed_at` integer,
	`event_count` integer NOT NULL,
	`tokens` integer NOT NULL,
	`cost_usd` real
);
--> statement-breakpoint
CREATE INDEX `sessions_recent` ON `sessions` (`last_event_at`,`id`);--> statement-breakpoint
CREATE INDEX `sessions_worktree` ON `sessions` (`worktree`,`last_event_at`);--> statement-breakpoint
CREATE INDEX `sessions_project` ON `sessions` (`project`);--> statement-breakpoint
CREATE INDEX `sessions_parent` ON `sessions` (`parent_id`);--> statement-breakpoint
CREATE INDEX `sessions_status` ON `sessions` (`status`);--> statement-breakpoint
CREATE INDEX `sessions_task_list` ON `sessions` (`task_list`);--> statement-breakpoint
CREATE TABLE `settings_versions` (
	`event_id` integer PRIMARY KEY NOT NULL,
	`worktree` text NOT NULL,
	`folder` text
);
--> statement-breakpoint
CREATE INDEX `settings_versions_worktree` ON `settings_versions` (`worktree`);--> statement-breakpoint
CREATE INDEX `settings_versions_folder` ON `settings_versions` (`folder`);--> statement-breakpoint
CREATE TABLE `stale` (
	`worktree` text PRIMARY KEY NOT NULL,
	`urgent` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `task_versions` (
	`id` text PRIMARY KEY NOT NULL,
	`event_id` integer NOT NULL,
	`session_id` text,
	`list` text NOT NULL,
	`path` text NOT NULL,
	`task_id` text NOT NULL,
	`written_at` integer NOT NULL,
	`writer` text NOT NULL,
	`writer_session_id` text,
	`intent` text,
	`task` text,
	`fault` text,
	`text` text,
	`state` text NOT NULL,
	`replaced_by` text,
	`removed_at` integer,
	`restored_as` text
);
--> statement-breakpoint
CREATE INDEX `task_versions_path` ON `task_versions` (`path`,`written_at`);--> statement-breakpoint
CREATE INDEX `task_versions_list` ON `task_versions` (`list`,`state`);