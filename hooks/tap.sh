# The tap. As CLAUDE_CODE_SHELL_PREFIX it is given each command that the client runs, as one argument. It records
# other people's hooks (lib/home/tap-files.ts) and only starts the rest. docs/tap.md says what it must not change.
#
# Assigning to a variable that came from the environment would change it for the command, hence the tap_ names.
# Every hook waits for each process that is started here, and for each locale that one loads.

tap_command=$1 tap_earlier=${HOOKSCOPE_EARLIER_PREFIX-} tap_shell=/bin/sh tap_prelude='' tap_client=$PPID
tap_dropped='' tap_loops=''

unset CLAUDE_CODE_SHELL_PREFIX HOOKSCOPE_EARLIER_PREFIX
[ -z "$tap_earlier" ] || export CLAUDE_CODE_SHELL_PREFIX="$tap_earlier"

# Dash does not pass on a variable whose name it cannot spell, such as API-KEY. This finds them, and sets
# $tap_dropped to what `env -S` needs to put them back. Values go by way of the environment: anybody can read arguments.
tap_find_dropped() {
  [ -z "${BASH_VERSION-}" ] || return
  eval "set -- $(LC_ALL=C exec sed -z "/^[A-Za-z_][A-Za-z0-9_]*=/d; /=/!d; s/'/'\\\\''/g; s/.*/'&' /" "/proc/$$/environ")"
  [ $# -gt 0 ] && env -S true || return
  tap_dropped=--
  while [ $# -gt 0 ]; do
    export "tap_dropped_$#=$1"
    tap_dropped="-u tap_dropped_$# $tap_dropped \${tap_dropped_$#}"
    shift
  done
} 2>/dev/null

# Replaces this shell with a program. `env` would take one with "=" in its path for a variable.
tap_become() {
  [ -n "$tap_dropped" ] || exec "$@"
  case $1 in *=*) set -- nice -n 0 "$@" ;; esac
  exec env -S "$tap_dropped" "$@"
}

# Replaces this shell with the command. The client splits a prefix at its last " -".
tap_exec() {
  case $tap_earlier in
    '') tap_become "$tap_shell" -c "$tap_prelude$tap_command" ;;
    *' -'*) eval "tap_become \"\${tap_earlier% -*}\" -${tap_earlier##* -} \"\$tap_command\"" ;;
    *) tap_become "$tap_earlier" "$tap_command" ;;
  esac
}

tap_exec_in_users_shell() {
  tap_find_dropped
  tap_shell=${SHELL:-/bin/sh}
  tap_exec
}

# The client starts a hook through sh, and an MCP server directly. Dash stays as our parent; bash becomes us.
tap_has_sh_parent() {
  read -r tap_field tap_name tap_field tap_grandparent tap_field <"/proc/$PPID/stat" && [ "$tap_name" = '(sh)' ]
} 2>/dev/null

# Variables alone prove nothing: an MCP server inherits them all when its client was started from a hook.
tap_is_hook() {
  [ -n "${CLAUDE_PID-}" ] && [ -n "${CLAUDE_PROJECT_DIR-}" ] &&
    { [ "$tap_client" != "$PPID" ] || [ "$CLAUDE_PID" = "$PPID" ]; }
}

# A hook need not read its input, so nothing may wait for the writing of more than a pipe holds.
tap_feed() {
  exec 2>/dev/null
  if [ "${#tap_input}" -lt 4000 ]; then printf %s "$tap_input"; else printf %s "$tap_input" & fi
}

# The loops' state files that a Stop hook can see, then their lines that hold a counter.
tap_note_state() {
  [ -n "$tap_is_stop" ] || return
  for tap_file in $installed_states; do [ ! -f "$tap_file" ] || set -- "$@" "$tap_file"; done
  tap_state=state=
  [ $# = 0 ] || tap_state=state=$(printf '%s\n' "$@" && LC_ALL=C exec grep -E "$installed_counters" /dev/null "$@")
}

# In a subshell, so that a guard.sh that is broken finds nothing and ends nothing.
tap_find_loops() {
  [ -n "$tap_is_stop" ] && [ -n "${CLAUDE_PLUGIN_ROOT-}" ] && [ -e "$installed_scripts/guard.on" ] || return
  tap_loops=$(. "$installed_scripts/guard.sh" && guard_find_loops)
} </dev/null 2>/dev/null

tap_begin() {
  exec 3>&- 4>&- 5>&- 6>&-
  trap '' XFSZ
  umask 077
  for tap_name in $installed_variables; do eval "set -- \"\$@\" \"env.$tap_name=\${$tap_name-}\""; done
  printf '%s\0' "command=$tap_command" "cwd=$PWD" "$@" "$tap_state" "input=$tap_input" >"$tap_run.start"
}

# Passes a stream on as it comes, and keeps its first megabyte. `tee` goes on when it cannot write its file.
# Like the client's own pipe it lasts until the last writer has gone, and so nothing waits for it.
tap_relay() {
  exec 7<&0 2>/dev/null 3>&- 4>&- 5>&- 6>&-
  trap '' HUP TERM XFSZ
  umask 077
  [ -f /dev/stdout ] || ulimit -f 2048
  LC_ALL=C tee "$tap_run.$1" <&7 7<&- &
  echo $! >>"$tap_run.relays"
}

# Descriptor 6 takes the status, after dash's word for the signal if one killed the hook. The client
# signals all of a hook's processes, so this one only has to outlive the hook.
tap_run_hook() {
  trap : HUP INT TERM
  exec 2>&6
  (
    [ -z "$tap_loops" ] || { . "$installed_scripts/guard.sh" && guard_run; }
    tap_exec
  ) 2>&5 3>&- 4>&- 5>&- 6>&-
  echo $? >&6
}

tap_end() {
  trap '' XFSZ
  umask 077
  tap_note_state
  printf '%s\0' "$tap_state" "cancelled=$tap_cancelled" "signalled=$tap_signalled" "status=$tap_status" >"$tap_run.end"
}

# The Bash tool's command is written for the user's shell.
case $tap_command in *'eval '*'pwd -P >|'*) tap_exec_in_users_shell ;; esac
[ -n "${CLAUDE_PROJECT_DIR-}" ] || [ -z "${CLAUDE_PID-}" ] || tap_exec_in_users_shell

if tap_has_sh_parent; then
  tap_client=$tap_grandparent
elif ! tap_is_hook; then
  tap_find_dropped
  # Old clients join an MCP server's arguments without quoting them, and no shell was meant to read those.
  if [ -z "${CLAUDE_PROJECT_DIR-}${CLAUDECODE-}$tap_earlier" ]; then
    case $tap_command in *[\'\"\\]*) ;; *) set -f && tap_become $tap_command ;; esac
  fi
  # A server's command is quoted words. A second dash that read them would drop its variables again.
  [ -z "$tap_dropped" ] || [ -n "$tap_earlier" ] || eval "tap_become $tap_command"
fi

# A command that asks for its parent means the client, as our recorder does. Bash does not let it be told.
case ${BASH_VERSION:+bash}:$tap_command in :*PPID* | :*/hookscope/record.sh*) tap_prelude="PPID=$tap_client; " ;; esac
case $tap_command in */hookscope/record.sh*) tap_exec ;; esac

{ [ -s "$installed_scripts/tap.on" ] && tap_is_hook && command -v cat && command -v tee; } >/dev/null || tap_exec

# Held in memory, which a full disk cannot spoil. The switch's text, "on", keeps the final newline in place.
tap_input=$(LC_ALL=C exec cat - "$installed_scripts/tap.on" 2>/dev/null)
tap_input=${tap_input%on}

# The status line differs from a hook only in its input. The first pattern spares a tool's large input the search.
case $tap_input in
  *'"hook_event_name":"'[!S]*) tap_is_stop='' ;;
  *'"hook_event_name":"Stop"'* | *'"hook_event_name": "Stop"'*) tap_is_stop=yes ;;
  *'"hook_event_name"'*) tap_is_stop='' ;;
  *) tap_feed | tap_exec; exit ;;
esac

tap_find_loops

case ${HOOKSCOPE_HOME-} in /*) tap_folder=$HOOKSCOPE_HOME/tap ;; *) tap_folder=$installed_home/tap ;; esac
tap_run=$tap_folder/$$ tap_n=0
while [ -e "$tap_run.start" ]; do
  tap_n=$((tap_n + 1))
  tap_run=$tap_folder/$$-$tap_n
done

# 3 and 4 are the client's output and error streams, and 5 is the hook's error stream.
exec 3>&1 4>&2 2>/dev/null
[ -d "$tap_folder" ] || (umask 077 && mkdir -p "$tap_folder")
tap_state='' tap_cancelled=''
tap_note_state
trap tap_cancelled=yes HUP INT TERM
tap_ending=$(
  trap : HUP INT TERM
  { { trap : HUP INT TERM; { tap_begin; tap_feed; } | tap_run_hook | tap_relay out >&3; } 5>&1 | tap_relay err >&4; } 6>&1
)
tap_status=${tap_ending##*[!0-9]} tap_signalled=''
[ "${tap_status:-0}" -le 128 ] || tap_signalled=${tap_ending%"$tap_status"}
tap_end

# The client must see a death by signal as one, and dash above us would turn it into an exit code.
if [ -n "$tap_signalled" ]; then
  trap - HUP INT TERM
  [ "$tap_client" = "$PPID" ] || [ "$tap_client" != "$CLAUDE_PID" ] || kill -"$((tap_status - 128))" "$PPID"
  kill -"$((tap_status - 128))" $$
fi
exit "${tap_status:-1}"
