# Completion of thalweg in fish. The program itself lists what a word could become.
function __thalweg_complete
    set -l words (commandline -opc | string replace -r '^~' $HOME)
    set -l word (commandline -ct | string unescape)
    $words[1] --complete $words[2..-1] "$word" 2>/dev/null | string match -r '.+'
end
complete -c thalweg -n '__thalweg_complete >/dev/null' -f -a '(__thalweg_complete)'
