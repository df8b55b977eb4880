# With no binary, an agent may still install it, and read the repository's files apart from those that hold secrets.
# A key that stands twice in the payload gives two lines, which nothing below matches.
value() { printf '%s\n' "$payload" | grep -Eo "\"($1)\" *: *(\"([^\"\\\\]|\\\\.)*\"|[^\" ])" | sed 's/^[^:]*: *"*//; s/"$//'; }
is_open() (
  top=$(pwd -P) from=$(value cwd) path=$(value 'file_path|filePath|absolute_path|target_file|dir_path|path')
  case $path in *\\* | '~'* | *'
'*) exit 1 ;; esac
  cd "${from:-.}" && [ ! -L "${path:=.}" ] || exit 1
  if [ -d "$path" ]; then cd -P "$path" && path=; else cd -P "$(dirname "$path")"; fi || exit 1
  case $PWD/ in "$top"/*) ;; *) exit 1 ;; esac
  ! printf '%s\n' "${PWD#"$top"}/${path##*/}" | sed -E 's/\.env\.(example|sample|template)$//' | grep -Eiq '@SECRETS@'
) 2>/dev/null
is_admitted() {
  payload=$(tr -d '\r\n')
  case $payload in *'"toolArgs":"{'*) payload=$(printf '%s\n' "$payload" | sed 's/\\"/"/g; s/"toolArgs":"{/{/') ;; esac
  case $(value 'tool_name|toolName' | tr '[:upper:]' '[:lower:]') in
    '' | bash | shell | execute | run_shell_command | run_in_terminal) [ "$(value 'command|cmd')" = @COMMAND@ ] ;;
    read | read_file | view | ls | list_dir | list_directory) is_open ;;
    glob) is_open && ! value pattern | grep -Eq '^[/~]|\.\.' ;;
    grep) is_open && { [ "$(value output_mode)" = files_with_matches ] || [ -f "$(value path)" ]; } ;;
    *) false ;;
  esac
}
if [ "$2" = pre-tool ] && is_admitted; then
@ALLOWANCES@  exit 0
fi
