# The guard. The tap sources it in a subshell for a Stop hook, and does not run the hook if `guard_prevents` succeeds.
# Until it has seen a state file that names no owner, it uses only builtins and starts nothing.

# Whether a file may be the state of a loop that names no owner. Node has the last word, so this errs
# towards yes; but a plugin's settings, which have front matter and no sign of a loop, should not cost a Node.
is_ownerless() {
  [ -f "$1" ] && [ -r "$1" ] || return 1
  case ${1##*/} in
    settings.local.json | hookscope-loop.* | *????????-????-????-????-????????????*) return 1 ;;
    *.local.*) looping= ;;
    *) looping=1 ;;
  esac
  case ${1##*/} in *loop*) looping=1 ;; esac

  fences=0 lines=0
  while [ "$fences" -lt 2 ] && [ "$lines" -lt 50 ] && { read -r line || [ -n "$line" ]; }; do
    lines=$((lines + 1))
    case $line in
      ---*) fences=$((fences + 1)) ;;
      session_id:*????????* | *'"session_id":"'[!\"]* | *'"session_id": "'[!\"]*) return 1 ;;
      *'"active":false'* | *'"active": false'*) return 1 ;;
      max* | \"max*) ;;
      *[Ii]ter*:* | *[Rr]ound*:* | *[Tt]urn*:* | *[Cc]ycle*:* | *[Aa]ttempt*:* | *[Pp]ass*:* | *[Ll]ap*:* | *[Ss]tep*:* | \
        *[Ll]oop*:* | *[Cc]ount*:* | *[Rr]emaining*:* | *[Ll]eft*:* | *active*:*) looping=1 ;;
    esac
  done <"$1"
  [ -n "$looping" ] || case $1 in *.md) [ "$fences" -eq 0 ] ;; *) false ;; esac
}

# lib/claude/state-files.ts has the same shapes.
sees_ownerless_in() {
  for place in "$1" "$1"/.[!.]* "$1"/.claude/* "$1"/.[!.]*/state; do
    [ -d "$place" ] || continue
    for file in "$place"/*.md "$place"/*.json "$place"/.*.md "$place"/.*.json; do
      case ${file#"$1"/} in
        .git/* | .claude/commands/* | .claude/agents/* | .claude/rules/*) continue ;;
        .*/state/* | *.state.md) ;;
        .*) case ${file##*/} in *.local.md | *.local.json | *state* | *loop*) ;; *) continue ;; esac ;;
        *) continue ;;
      esac
      is_ownerless "$file" && return
    done
  done
  return 1
}

# The tap has set $command and $payload. Whatever fails here, the hook runs.
guard_prevents() {
  [ -n "${CLAUDE_PLUGIN_ROOT-}" ] || return 1
  sees_ownerless_in "$PWD" ||
    { [ "${CLAUDE_PROJECT_DIR:-$PWD}" != "$PWD" ] && sees_ownerless_in "$CLAUDE_PROJECT_DIR"; } || return 1

  # Node goes on with the rest of the ingest after it has answered, so it must hold none of the client's pipes.
  [ "$(
    exec 2>/dev/null 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
    umask 077
    printf %s "$payload" | exec_bundle hookscope.cjs guard -- "$command" &
  )" = prevent ]
}
