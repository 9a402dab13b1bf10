# The recorder. Each settings entry sources it with $event set, its output discarded, and a trap that
# reads what is left of the payload and exits 0. On the usual path the only process it starts is `cat`.

# Writes the output of a command to a new spool file, then the trailer that marks the file complete
# (lib/home/spool.ts). Fails only when the file cannot be made, and then the command has not run.
write_spool_file() {
  file=$HOOKSCOPE_HOME/spool/$$ n=0
  while [ -e "$file" ]; do
    n=$((n + 1))
    file=$HOOKSCOPE_HOME/spool/$$.$n
  done
  {
    if "$@"; then
      trap 'exit 0' EXIT
      printf '\0hookscope\0type=payload\0event=%s\0session=%s\0project=%s\0list=%s\0pid=%s\0end\n' \
        "$event" "${CLAUDE_CODE_SESSION_ID-}" "${CLAUDE_PROJECT_DIR-}" "${CLAUDE_CODE_TASK_LIST_ID-}" \
        "${CLAUDE_PID:-$PPID}" || :
    fi
  } >"$file"
}

spool() {
  write_spool_file "$@" || { mkdir -p "$HOOKSCOPE_HOME/spool" && write_spool_file "$@"; }
}

# Sets $payload, and $session where the payload begins with it.
spool_and_keep() {
  payload=$(cat)
  spool printf %s "$payload"
  case $payload in '{"session_id":"'*) session=${payload#'{"session_id":"'} session=${session%%'"'*} ;; esac
}

# An older client does not tell its hooks or its Bash tool which session they are in, so our commands look it up
# by its pid (lib/claude/sessions/current.ts). Noted at each prompt too, since a fork starts under its parent's id.
note_session() {
  [ "${CLAUDE_PID-}" != "$PPID" ] || return
  case $payload in '{"session_id":"'*) ;; *) return ;; esac
  note=$installed_scripts/clients/$PPID noted=
  read -r noted <"$note"
  [ "$noted" = "$session" ] || { mkdir -p "${note%/*}" && printf '%s\n' "$session" >|"$note"; }
}

# Node gets its own copy of the payload: the spool may be unwritable, or drained before Node has started.
hand_to() { printf %s "$payload" | exec_bundle "$@"; }

# Runs a bundle whose output is the hook's answer. Fails when that has nothing to say.
answer_with() {
  answer=$(hand_to "$@")
  [ -n "$answer" ] && printf '%s\n' "$answer" >&3
}

payload_has() {
  for text; do
    case $payload in *"$text"*) return 0 ;; esac
  done
  return 1
}

exists() {
  for path; do [ -e "$path" ] && return; done
  return 1
}

loops=${CLAUDE_PROJECT_DIR:-.}/.claude/hookscope-loop

# Until a session claims it, a loop's file is named after its own 12-character id.
a_loop_is_unclaimed() { exists "$loops".????????????.local.md; }

# A client that does not say which session this is gets Node for anyone's loop or release.
stop_needs_an_answer() {
  releases=$installed_scripts/releases id=${CLAUDE_CODE_SESSION_ID-}
  case $id in
    '') exists "$loops".*.local.md "$releases"/* ;;
    *) exists "$loops.$id.local.md" "$releases/$id" || a_loop_is_unclaimed ;;
  esac
}

# The marks are described in lib/home/notices.ts.
due=$HOOKSCOPE_HOME/notices/due

notice_is_due() {
  case $session in '' | */*) return 1 ;; esac
  [ -s "$due/$session" ] && [ ! -e "$installed_scripts/notices.off" ]
}

# The mark is taken first, so that a Node that fails is not started again at every hook.
give_notices() {
  [ ! -e "$installed_scripts/notices.off" ] || return
  if notice_is_due; then true >|"$due/$session"; fi
  answer_with hook.cjs Notice
}

# What a subagent's hook says is not shown.
answer_call() {
  if [ "$event" = PostToolUse ] && a_loop_is_unclaimed && payload_has 'Started loop '; then hand_to hook.cjs "$event"; fi
  if notice_is_due && ! payload_has '"agent_id":'; then give_notices; fi
}

answer_prompt() {
  if payload_has /hookscope: && answer_with hookscope.cjs loop slash; then return; fi
  if notice_is_due; then give_notices; fi
}

# A Stop that follows a block may be the session's last hook, so it cannot wait to hear from a drain.
answer_stop() {
  if stop_needs_an_answer && answer_with hook.cjs Stop; then :
  elif notice_is_due || payload_has '"stop_hook_active":true' '"stop_hook_active": true'; then give_notices
  fi
}

# A killed console leaves its file, and its pid to others. Linux can tell by the process's start. Elsewhere,
# and when a console is there but stuck, the files that pile up in the spool give it away. Port 0 is the demo,
# which wants them to.
console_is_draining() {
  pid= port= start=
  read -r pid port start <"$HOOKSCOPE_HOME/console.pid"
  kill -0 "$pid" || return
  if [ -e /proc/self/stat ]; then
    read -r stat <"/proc/$pid/stat"
    case $stat in *" $start "*) ;; *) return 1 ;; esac
  fi
  set -- "$HOOKSCOPE_HOME"/spool/*
  [ $# -lt 500 ] || [ "$port" = 0 ]
}

spool_limit_kb=1000000

# For when draining fails. The oldest payloads stay, and the mark says from when the others were dropped.
limit_spool() {
  mark=$HOOKSCOPE_HOME/spool.full size=$(du -sk "$HOOKSCOPE_HOME/spool/")
  [ "${size%%[!0-9]*}" -gt "$spool_limit_kb" ] || return
  [ -e "$mark" ] || : >"$mark"
  find "$HOOKSCOPE_HOME/spool/" -type f -newer "$mark" -exec rm -f {} +
}

# The client waits for every process that holds one of its pipes.
drain_in_background() {
  exec 3>&-
  { (exec_bundle hookscope.cjs drain) || limit_spool; } </dev/null &
}

umask 077
# Two containers that share the spool can have the same pid: neither may overwrite the other's file.
set -C

session=${CLAUDE_CODE_SESSION_ID-}

case $event in
  Setup | SessionStart) spool_and_keep; note_session; hand_to hook.cjs "$event" "$PPID" ;;
  UserPromptSubmit) spool_and_keep; note_session; answer_prompt ;;
  PreToolUse | PostToolUse | PostToolUseFailure)
    if notice_is_due || { [ "$event" = PostToolUse ] && a_loop_is_unclaimed; }; then
      spool_and_keep
      answer_call
    else spool cat; fi
    ;;
  Stop | StopFailure | SessionEnd)
    if [ "$event" = Stop ]; then spool_and_keep; answer_stop; else spool cat; fi
    if console_is_draining; then true >|"$HOOKSCOPE_HOME/turn.ended"; else drain_in_background; fi
    ;;
  # No event of the client's, but a second entry on PreToolUse. The first spools the call.
  PreTaskCreate) (exec_bundle hook.cjs PreToolUse) ;;
  *) spool cat ;;
esac
