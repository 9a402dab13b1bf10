# The command line, for hooks and scripts that cannot count on the package or on PATH.
exec_bundle hookscope.cjs "$@"
