# `hookscope install` puts this at the top of each script, below its values for installed_*.

# A hook's directory follows the session's `cd`, so a relative path would scatter the data.
case ${HOOKSCOPE_HOME-} in /*) ;; *) HOOKSCOPE_HOME=$installed_home ;; esac
case ${HOOKSCOPE_SESSIONS_DIR-} in /*) ;; *) HOOKSCOPE_SESSIONS_DIR=$installed_sessions ;; esac

# Replaces this shell with one of the installed bundles. The copy of SQLite is built for the Node that
# installed it, and a project's Node settings are meant for the project.
exec_bundle() {
  bundle=$installed_scripts/dist/$1
  shift
  unset NODE_OPTIONS NODE_EXTRA_CA_CERTS NODE_V8_COVERAGE
  export HOOKSCOPE_HOME HOOKSCOPE_SESSIONS_DIR
  [ -x "$installed_node" ] || installed_node=node
  exec "$installed_node" "$bundle" "$@"
}
