# Completion of thalweg in bash. The program itself lists what a word could become.
_thalweg() {
  local words=("${COMP_WORDS[@]:0:COMP_CWORD+1}") found
  # Bash makes three words of --flag=value, and leaves quotes and ~ as they were typed.
  if [[ ${words[-1]} == = ]]; then
    words[-1]=
  elif [[ ${words[-2]} == = && ${words[-3]} == --* ]]; then
    unset 'words[-2]'
  fi
  words=("${words[@]//[\\\"\']/}")
  words=("${words[@]/#\~/"$HOME"}")
  COMPREPLY=()
  while IFS= read -r found; do
    [[ $found == *= ]] && compopt -o nospace
    if [[ ${COMP_WORDS[COMP_CWORD]} != [\"\']* ]]; then
      printf -v found %q "$found"
      found=${found//\\,/,}
    fi
    COMPREPLY+=("$found")
  done < <("${words[0]}" --complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _thalweg thalweg
