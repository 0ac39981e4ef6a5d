#compdef thalweg
# Completion of thalweg in zsh. The program itself lists what a word could become.
_thalweg() {
  local -a given found
  given=("${(@Q)words[1,CURRENT-1]}")
  given=("${(@)given/#\~/$HOME}")
  found=(${(f)"$($given[1] --complete "${(@)given[2,-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  if (( $#found )); then
    compadd -M 'm:{a-zA-Z}={A-Za-z}' -S '' -- ${(M)found:#*=}
    compadd -M 'm:{a-zA-Z}={A-Za-z}' -- ${found:#*=}
  else
    compset -P '--*='
    _files
  fi
}
if [[ $funcstack[1] == _thalweg ]]; then _thalweg; else compdef _thalweg thalweg; fi
