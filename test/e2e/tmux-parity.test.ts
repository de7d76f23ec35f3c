import { describe, it } from 'vitest';
import { EVERYTHING, expectSameAsTmux } from '../support/differential.ts';
import { currentTmuxTitle, hasCurrentTmux } from '../support/tmux.ts';

describe.skipIf(!hasCurrentTmux)(currentTmuxTitle('the same commands give the same results as in tmux'), () => {
  it('for splitting and sizing', () =>
    expectSameAsTmux(
      `splitw -h -P
      splitw -d -l 30% -PF "#D #{pane_height}"
      splitw -bf -l 5
      splitw -hb -t %0 -l 11
      resizep -t %1 -x 30%
      resizep -t %1 -D 4
      resizep -t %2 -L
      resizep -Z -t %2
      selectp -t %1 -Z
      selectp -t %0
      selectl even-horizontal
      selectl even-vertical
      selectl main-horizontal
      selectl main-vertical
      selectl tiled
      nextl
      prevl
      selectl -o
      selectl nonsense
      resizep -x wide
      resizep -L 0
      set -w pane-border-status top
      killp -t %2
      resizew -x 60 -y 9
      killp -a -t %1
      splitw -l 1 ; splitw`,
      EVERYTHING,
    ));

  it('for selecting and moving panes', () =>
    expectSameAsTmux(
      `lastp
      splitw -h ; splitw ; splitw -t 0
      selectp -R
      selectp -U
      selectp -U
      selectp -L
      selectp -l
      selectp -t :.+
      selectp -t .-2
      selectp -t {top-right}
      selectp -t bottom
      swapp -U
      swapp -D
      swapp -d -s %0 -t %2
      swapp -s %1 -t %3
      rotatew
      rotatew -D
      breakp -n broken -P
      swapp -s :0.0 -t :1.0
      joinp -h -s :0.1 -t :1
      joinp -d -s :1.0 -t :1.1
      joinp -s %1 -t %1
      killp`,
      EVERYTHING,
    ));

  it('for windows and sessions', () =>
    expectSameAsTmux(
      `next
      last
      neww -n second -P
      neww -d -n fifth -t 5
      neww -n clash -t 5
      neww -k -n replaced -t :5
      neww -a -n after -t 0
      neww -b -n before -t 0
      neww -S -n second
      next
      prev
      last
      selectw -t :+2
      selectw -t :$
      selectw -t repl
      selectw -t :9
      renamew -t 0 "#{window_index} named"
      swapw -s 0 -t 5
      swapw -d -s 1 -t 2
      movew -s 5 -t 9
      movew -s 9 -t 0
      movew -r
      new -d -s other.one -n w -x 120 -y 40 -P
      new -d -s main
      linkw -s main:1 -t other_one:4
      unlinkw -t main:1
      unlinkw -t main:0
      killw -t main:2
      rename -t other main
      rename -t other zed
      killw -a -t main:0
      kill-session -t zed`,
      EVERYTHING,
    ));

  it('for targets', () =>
    expectSameAsTmux(`neww -n second ; splitw ; new -d -s maine -n w ; new -d -s other -n w
      has -t main
      has -t mai
      has -t oth
      has -t=oth
      has -t =other
      has -t "o*r"
      has -t $1
      has -t $9
      has -t main:sec
      has -t main:7
      has -t main:1.4
      has -t %2
      has -t %9
      has -t @9
      send -t nowhere x
      selectw -t nowhere
      lsp -t main:nowhere
      display -pt main: "#S:#I.#P"
      display -pt main:0 "#S:#I.#P"
      display -pt main:=second.0 "#S:#I.#P"
      display -pt main:! "#S:#I.#P"
      display -pt main:{start} "#S:#I.#P"
      display -pt main:.%0 "#S:#I.#P"
      display -pt @1 "#S:#I.#P"
      display -pt @1.0 "#S:#I.#P"
      display -pt %1 "#S:#I.#P"
      display -pt maine "#S:#I.#P"
      display -p "#S:#I.#P"
      lsw -t main
      lsw -a
      lsp -s -t main -F "#D" -f "#{pane_active}"
      ls -F "#{session_id} #S #{session_windows} #{session_attached} #{session_path}"
      lsc
      switchc -t main
      detach
      ne
      kill-pane -t`));

  it('for options', () =>
    expectSameAsTmux(`set -g prefix c-a ; show -g prefix
      show prefix
      show -A prefix
      set status ; show -v status
      set -u status ; show status
      set -g history-limit lots
      set -g history-limit -1
      set -g nonsense 1
      set -gq nonsense 1
      set -g remain-on-exit failed ; show -g remain-on-exit ; show -gw remain-on-exit
      set -p remain-on-exit on ; show -p
      set -g @a "one two" ; set -ga @a "; three" ; show -g @a ; show -gv @a
      set -go @a again
      set -w @a window ; display -p "#{@a}"
      set -gF @b "#S" ; show -g @b
      set -g @empty "" ; show -g @empty
      show -g @missing
      show -gq @missing
      set -g @novalue
      set -t nowhere status on
      set -g base-index 1 ; setw -g pane-base-index 1 ; new -d -s b -P -F "#I.#P"
      set -g default-shell /no/such`));

  it('for keys', () =>
    expectSameAsTmux(`bind -T mine x splitw -h -c "#{pane_current_path}" ; lsk -T mine
      bind -r -T mine C-M-Left "resizep -L 2 ; display done" ; lsk -T mine
      bind -T mine -N "A note" y neww \\; next ; lsk -T mine y ; lsk -N -T mine
      unbind -T mine x ; lsk -T mine
      bind NoSuchKey neww
      bind x frobnicate
      lsk -T nowhere
      unbind -T nowhere x
      source -q /no/such/file`));

  it('for buffers', () =>
    expectSameAsTmux(`showb
      deleteb
      setb one ; setb -b named two ; setb three ; setb -ab named " more" ; lsb
      showb
      showb -b named
      setb -b buffer0 -n renamed ; lsb -F "#{buffer_name} #{buffer_size}"
      saveb -b named file ; saveb -ab renamed file ; loadb -b loaded file ; saveb -b loaded -
      set -g buffer-limit 2 ; setb a ; setb b ; setb c ; lsb -F "#{buffer_name}"
      showb -b nowhere
      deleteb -b nowhere
      pasteb -b nowhere
      setb
      capturep -b screen -E 2 ; showb -b screen`));

  it('for the environment', () =>
    expectSameAsTmux(`setenv -g A 'a "b" $c' ; showenv -g A ; showenv -gs A
      setenv B b ; setenv -r C ; showenv B ; showenv C ; showenv -s C ; display -p "#{A}#{B}"
      setenv -gh H secret ; showenv -g H ; showenv -gh H ; run "echo [$A][$B][$H]"
      setenv -gF F "#S" ; showenv -g F
      setenv -u B ; showenv B
      setenv X
      setenv A=B c
      setenv -u X y
      setenv -t nowhere X y`));

  it('for arrays, styles and aliases', () =>
    expectSameAsTmux(`set -g update-environment "A B" ; set -ga update-environment C ; show -g update-environment
      set -gu update-environment[1] ; set -g update-environment[7] D ; show -g update-environment ; show -gv update-environment[7]
      set -g prefix[0] x
      set -g status-style bg=red ; set -ga status-style bold ; show -g status-style
      set -g status-style bg=nonsense
      set -g status-bg nonsense
      set -s command-alias[100] "hi=display -p hello" ; show -s command-alias[100]
      hi`));

  it('for hooks', () =>
    expectSameAsTmux(
      `set -g @log "" ; set-hook -g after-new-window "set -gaF @log ' new:#I'" ; show-hooks -g after-new-window
      set-hook -ga after-new-window "set -ga @log +" ; show-hooks -g after-new-window ; neww -d
      set-hook -g window-renamed "set -gaF @log ' #{hook}:#{hook_window}:#{hook_window_name}'" ; renamew -t 1 x
      set-hook -g session-created "set -gaF @log ' made:#{hook_session_name}'" ; set-hook -g session-closed "set -ga @log ' closed'"
      new -ds two
      kill-session -t two
      set-hook -gu after-new-window ; neww -d
      set-hook -g after-select-window "set -ga @log ' selected'" ; next ; last
      set-hook -g no-such-hook neww
      set-hook -g pane-died frobnicate`,
      'run "true" ; show -gv @log',
    ));

  it('for shell commands and waiting', () =>
    expectSameAsTmux(`run "echo #S; echo two"
      run "exit 3" ; display -p after
      run -C "display -p '#S'"
      run -d 0.01
      if true "display -p yes" "display -p no"
      if false "display -p yes" "display -p no"
      if -F "#{==:#S,main}" "display -p yes"
      if -F 0 "display -p yes"
      if true frobnicate
      wait -S early ; wait early ; wait -L lock ; wait -U lock
      wait -U lock`));

  it('for groups, marks and alerts', () =>
    expectSameAsTmux(
      `neww -n b ; new -d -t main ; ls -F "#S #{session_group} #{session_group_size}"
      neww -n c -t main-1:
      killw -t main:0
      kill-session -t main-1
      splitw ; selectp -m -t :1.0
      joinp -t :2.0
      selectp -M ; next -a`,
      EVERYTHING,
    ));

  it.each(['emacs', 'vi'])('for copy mode with %s keys', (keys) =>
    expectSameAsTmux(
      `set -g mode-keys ${keys} ; respawnp -k "seq 60; echo 'foo(bar, [baz]) qux-x  end'; echo; echo '  second para'; exec sleep 600"
      run "until tmux capture-pane -p | grep -q para; do sleep 0.05; done" ; copy-mode -H
      send -X -N 3 cursor-up
      send -X start-of-line
      send -X next-word
      send -X next-matching-bracket
      send -X previous-word
      send -X next-space
      send -X next-word-end
      send -X jump-backward a
      send -X jump-again
      send -X next-paragraph
      send -X cursor-down ; send -X back-to-indentation
      send -X begin-selection ; send -X next-word-end ; send -X copy-selection ; lsb
      send -X select-line ; send -X copy-selection ; lsb ; send -X start-of-line
      send -X history-top
      send -X bottom-line
      send -X search-forward-text qux ; send -X copy-end-of-line ; lsb
      send -X cancel ; send -X cancel`,
      'display -p "#{pane_in_mode} #{copy_cursor_x} #{copy_cursor_line}"',
    ),
  );

  it('for the first-rank formats', () =>
    expectSameAsTmux(`splitw -h ; splitw ; selectp -T "a title"
      lsp -F "#{pane_at_left}#{pane_at_right}#{pane_at_top}#{pane_at_bottom} #{pane_dead} #{pane_dead_status} #{pane_in_mode} #T"
      lsp -F "#{cursor_x},#{cursor_y} #{window_layout} #{window_width}x#{window_height} #{window_zoomed_flag} #h ## #{nonsense}|"
      display -p "#{client_name}#{client_prefix}#{client_termtype}#{session_last_attached}|#{?window_active,a,b} #{q:pane_title}"
      display -p "#{W:#I }#{P:#D }#{S:#S }"`));
});
