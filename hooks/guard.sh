# The guard. The tap sources it for a Stop hook, and does not run the hook if `guard_prevents` succeeds.
# Until it has seen a state file that names no owner, it uses only builtins and starts nothing.

# Whether a file may be the state of a loop that names no owner. Node has the last word, so this errs
# towards yes; but a plugin's settings, which have front matter and no sign of a loop, should not cost a Node.
guard_is_ownerless() {
  [ -f "$1" ] && [ -r "$1" ] || return 1
  case ${1##*/} in
    settings.local.json | hookscope-loop.* | *????????-????-????-????-????????????*) return 1 ;;
    *.local.*) guard_looping= ;;
    *) guard_looping=1 ;;
  esac
  case ${1##*/} in *loop*) guard_looping=1 ;; esac

  guard_fences=0 guard_lines=0
  while [ "$guard_fences" -lt 2 ] && [ "$guard_lines" -lt 50 ] && { read -r guard_line || [ -n "$guard_line" ]; }; do
    guard_lines=$((guard_lines + 1))
    case $guard_line in
      ---*) guard_fences=$((guard_fences + 1)) ;;
      session_id:*????????* | *'"session_id":"'[!\"]* | *'"session_id": "'[!\"]*) return 1 ;;
      *'"active":false'* | *'"active": false'*) return 1 ;;
      max* | \"max*) ;;
      *[Ii]ter*:* | *[Rr]ound*:* | *[Tt]urn*:* | *[Cc]ycle*:* | *[Aa]ttempt*:* | *[Pp]ass*:* | *[Ll]ap*:* | *[Ss]tep*:* | \
        *[Ll]oop*:* | *[Cc]ount*:* | *[Rr]emaining*:* | *[Ll]eft*:* | *active*:*) guard_looping=1 ;;
    esac
  done <"$1"
  [ -n "$guard_looping" ] || case $1 in *.md) [ "$guard_fences" -eq 0 ] ;; *) false ;; esac
}

# lib/claude/state-files.ts has the same shapes.
guard_sees_ownerless_in() {
  for guard_place in "$1" "$1"/.[!.]* "$1"/.claude/* "$1"/.[!.]*/state; do
    [ -d "$guard_place" ] || continue
    for guard_file in "$guard_place"/*.md "$guard_place"/*.json "$guard_place"/.*.md "$guard_place"/.*.json; do
      case ${guard_file#"$1"/} in
        .git/* | .claude/commands/* | .claude/agents/* | .claude/rules/*) continue ;;
        .*/state/* | *.state.md) ;;
        .*) case ${guard_file##*/} in *.local.md | *.local.json | *state* | *loop*) ;; *) continue ;; esac ;;
        *) continue ;;
      esac
      guard_is_ownerless "$guard_file" && return
    done
  done
  return 1
}

# Takes the hook's command and its payload. Whatever fails here, the hook runs.
guard_prevents() {
  [ -n "${CLAUDE_PLUGIN_ROOT-}" ] || return 1
  guard_sees_ownerless_in "$PWD" ||
    { [ "${CLAUDE_PROJECT_DIR:-$PWD}" != "$PWD" ] && guard_sees_ownerless_in "$CLAUDE_PROJECT_DIR"; } || return 1

  # Node goes on with the rest of the ingest after it has answered, so it must hold none of the client's pipes.
  [ "$(
    exec 2>/dev/null 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
    umask 077
    printf %s "$2" | exec_bundle hookscope.cjs guard -- "$1" &
  )" = prevent ]
}
