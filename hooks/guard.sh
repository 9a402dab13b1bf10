# The loop guard's part in the shell, which the tap sources for a plugin's Stop hook. It starts the hook at once, and
# beside it a referee in Node, which decides. lib/home/guard-files.ts describes the files that the two share.
#
# `guard_find_loops` has a subshell to itself. What `guard_run` assigns the hook could inherit, hence the guard_ names.

guard_folder=$HOOKSCOPE_HOME/guard
guard_newline='
'

# Whether $text, the start of this file, may be the state of a loop that names no owner. Node has the last word, so
# this errs towards yes. Sets $counts if it has a counter.
looks_ownerless() {
  case ${1##*/} in *loop*) looping=1 ;; *.local.*) looping= ;; *) looping=1 ;; esac
  counts= fences=0
  for line in $text; do
    case $line in
      ---*) fences=$((fences + 1)) && [ "$fences" -lt 2 ] || break ;;
      session_id:*????????* | *'"session_id":"'[!\"]* | *'"session_id": "'[!\"]*) return 1 ;;
      *'"active":false'* | *'"active": false'*) return 1 ;;
      max* | *' "max'*) ;;
      *[Ii]ter*:* | *[Rr]ound*:* | *[Tt]urn*:* | *[Cc]ycle*:* | *[Aa]ttempt*:* | *[Pp]ass*:* | *[Ll]ap*:* | *[Ss]tep*:* | \
        *[Ll]oop*:* | *[Cc]ount*:* | *[Rr]emaining*:* | *[Ll]eft*:* | *active*:*) looping=1 counts=1 ;;
    esac
  done
  case $1:$text in
    *.md:*) [ -n "$looping" ] || [ "$fences" -eq 0 ] ;;
    *[Pp]rompt\"* | *[Tt]ask\"* | *[Gg]oal\"* | *[Oo]bjective\"* | *[Ii]nstruction*) [ -n "$looping" ] ;;
    *) false ;;
  esac
}

# Prints "<counts> <turn> <verdict> <path>" for a file that may be a loop of this hook's, unless Node has said that it
# is none. A second argument is a copy to read in its place.
list_if_unjudged() {
  case $listed in *"$guard_newline$1$guard_newline"*) return ;; esac
  case ${1##*/} in settings.local.json | hookscope-loop.* | *????????-????-????-????-????????????*) return ;; esac
  text=$(LC_ALL=C exec head -c 32768 "${2:-$1}")
  [ -n "$text" ] || return
  listed=$listed$1$guard_newline
  (set -f && IFS=$guard_newline && looks_ownerless "$1" && describe "$1")
}

# A verdict is for a text less its numbers, since hooks keep times and counts in such files.
describe() {
  turn=$(printf '%s\n' "$CLAUDE_PLUGIN_ROOT" "$tap_command" "$1" | cksum)
  verdict=${turn% *}-$(printf %s "$text" | LC_ALL=C sed '/[Ss]tarted/!s/[0-9]//g' | cksum)
  [ -e "$guard_folder/verdicts/${verdict% *}" ] || printf '%s\n' "${counts:-0} ${turn% *} ${verdict% *} $1"
}

# lib/claude/loops/state-files.ts has the same shapes.
list_loops_in() {
  for place in "$1" "$1"/.[!.]* "$1"/.claude/* "$1"/.[!.]*/state; do
    [ -d "$place" ] || continue
    for file in "$place"/*.md "$place"/*.json "$place"/.*.md "$place"/.*.json; do
      case ${file#"$1"/} in
        .git/* | .claude/commands/* | .claude/agents/* | .claude/rules/*) continue ;;
        .*/state/* | *.state.md) ;;
        .*) case ${file##*/} in *.local.md | *.local.json | *state* | *loop*) ;; *) continue ;; esac ;;
        *) continue ;;
      esac
      [ ! -f "$file" ] || list_if_unjudged "$file"
    done
  done
}

# A bystander's hook may have removed a file that is about to be put back.
list_loops_in_use() {
  for held in "$guard_folder"/turns/*; do
    [ -f "$held" ] && { read -r copy && read -r file; } <"$held" || continue
    case $file in "$PWD"/* | "$CLAUDE_PROJECT_DIR"/*) list_if_unjudged "$file" "$copy" ;; esac
  done
}

# Turns are looked at twice, since one may begin or end while we look at the files.
guard_find_loops() {
  listed=$guard_newline
  list_loops_in_use
  list_loops_in "$PWD"
  [ "$CLAUDE_PROJECT_DIR" = "$PWD" ] || list_loops_in "$CLAUDE_PROJECT_DIR"
  list_loops_in_use
}

# Calls a function for each line of $tap_loops, and fails if any call did.
guard_each_loop() {
  guard_failed=0
  while read -r guard_counts guard_turn guard_verdict guard_file; do
    guard_copy=$guard_run/$guard_turn guard_turn=$guard_folder/turns/$guard_turn
    "$1" || guard_failed=1
  done <<LOOPS
$tap_loops
LOOPS
  return "$guard_failed"
}

# Fails if the hook has to wait. Nobody waits for a file that has no counter, or that the plugin never mentions.
guard_take_turn() {
  if (set -C && printf '%s\n' "$guard_copy" "$guard_file" >"$guard_turn"); then
    cp -p "$guard_file" "$guard_copy"
    return 0
  fi
  read -r guard_theirs <"$guard_turn" && cp -p "$guard_theirs" "$guard_copy" || cp -p "$guard_file" "$guard_copy"
  [ "$guard_counts" = 1 ] || return 0
  guard_name=${guard_file##*/}
  LC_ALL=C grep -rqF --exclude-dir=node_modules --exclude-dir=.git -e "${guard_name%.*}" "$CLAUDE_PLUGIN_ROOT/"
  [ $? = 1 ]
}

guard_end_turn() { read -r guard_theirs <"$guard_turn" && [ "$guard_theirs" = "$guard_copy" ] && rm -f "$guard_turn"; }

guard_is_unchanged() { cmp -s "$guard_file" "$guard_copy"; }

# In a process group of its own: when the client kills a hook at its timeout, the state must still be put back.
guard_start_referee() {
  set -- "$installed_scripts/hookscope" guard -- "$guard_run" "$tap_command"
  if command -v setsid >/dev/null; then set -- setsid "$@"; else set -m; fi
  tap_feed | "$@" >"$guard_run/rulings" &
  echo $! >"$guard_run/referee"
}

guard_prepare() {
  umask 077
  mkdir -p "$guard_folder/turns" "$guard_folder/runs" && mkdir "$guard_run" && mkfifo "$guard_run/rulings" &&
    printf '%s\n' "$tap_loops" >"$guard_run/loops" && true >"$guard_run/out" && true >"$guard_run/err" || return
  guard_each_loop guard_take_turn || true >"$guard_run/waits"
  guard_start_referee
  return 0
}

guard_note() { (umask 077 && trap '' XFSZ && printf %s "${2-}" >"$1"); }

# Runs the hook on this shell's input, gives its answer less any foreign block, and exits. If our files cannot be
# made it returns, and the tap runs the hook. If the referee fails, the answer is given whole.
guard_run() {
  guard_run=$guard_folder/runs/$$-$(date +%s)
  (guard_prepare) </dev/null >/dev/null 2>&1 || return 0
  exec 3>&2 2>/dev/null 4<"$guard_run/out" 5<"$guard_run/err" 6<"$guard_run/rulings"
  guard_is_cancelled=
  trap guard_is_cancelled=yes HUP INT TERM

  guard_ruling=run
  [ ! -e "$guard_run/waits" ] || read -r guard_ruling <&6
  guard_note "$tap_run.began"
  [ "$guard_ruling" = skip ] || (
    guard_note "$guard_run/hook" "$(exec /bin/sh -c 'echo $PPID')"
    tap_exec
  ) >>"$guard_run/out" 2>>"$guard_run/err" 3>&- 4<&- 5<&- 6<&-
  guard_status=$?
  guard_note "$tap_run.exited"

  # A hook that said nothing and changed nothing leaves nothing to rule on.
  if [ "$guard_status" = 0 ] && [ ! -s "$guard_run/out" ] && guard_each_loop guard_is_unchanged; then
    guard_each_loop guard_end_turn
    guard_note "$guard_run/status" quiet
  else
    guard_note "$guard_run/status" "$guard_status"
    if read -r guard_ruling <&6; then
      [ "$guard_ruling" = pass ] || guard_status=$guard_ruling
    elif [ -z "$guard_is_cancelled" ]; then
      guard_each_loop guard_end_turn
      rm -rf "$guard_run"
    fi
  fi
  cat <&4
  cat <&5 >&3
  exit "$guard_status"
}
