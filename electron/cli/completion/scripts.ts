// Each script hands what is typed to `tare complete-words`, and takes its lines as they are. None is evaluated.
// The first line is `words`, `folders` or `files`, and the rest are the words.

const bash = `_tare() {
  local kind line
  COMPREPLY=()
  {
    IFS= read -r kind
    while IFS= read -r line; do COMPREPLY+=("$line"); done
  } < <(command tare complete-words bash -- "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
  case $kind in
    folders) compopt -o dirnames 2>/dev/null ;;
    files) compopt -o default 2>/dev/null ;;
  esac
  return 0
}
complete -F _tare tare`;

const zsh = `#compdef tare
_tare() {
  local -a lines offered
  lines=("\${(@f)$(command tare complete-words zsh -- "\${(@Q)words[1,CURRENT-1]}" "\${(Q)PREFIX}" 2>/dev/null)}")
  offered=("\${(@)lines[2,-1]}")
  case $lines[1] in
    words) _describe tare offered ;;
    folders) compset -P '--*='; _files -/ ;;
    files) _files ;;
  esac
}
if [[ $funcstack[1] == _tare ]]; then _tare "$@"; else compdef _tare tare; fi`;

const fish = `function __tare_words
    set -l typed (commandline -ct)
    set -l current (string unescape -- $typed)
    set -l lines (command tare complete-words fish -- (commandline -opc) "$current" 2>/dev/null)
    switch "$lines[1]"
        case words
            string join \\n -- $lines[2..]
        case folders
            set -l flag (string match -r -- '^--[^=]*=' "$typed")
            string join \\n -- "$flag"(__fish_complete_directories (string replace -r -- '^--[^=]*=' '' "$typed"))
        case files
            __fish_complete_path "$typed"
    end
end
complete -c tare -f -a '(__tare_words)'`;

export const SHELLS = ['bash', 'zsh', 'fish'] as const;
export type Shell = (typeof SHELLS)[number];

export const SCRIPTS: Record<Shell, string> = { bash, zsh, fish };
