import { describe, it } from 'vitest';
import { EVERYTHING, expectSameAsTmux } from '../support/differential.ts';
import { hasTmux, tmuxTitle } from '../support/tmux.ts';

describe.skipIf(!hasTmux)(tmuxTitle('the same commands give the same results as in tmux'), () => {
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

  it('for the first-rank formats', () =>
    expectSameAsTmux(`splitw -h ; splitw ; selectp -T "a title"
      lsp -F "#{pane_at_left}#{pane_at_right}#{pane_at_top}#{pane_at_bottom} #{pane_dead} #{pane_dead_status} #{pane_in_mode} #T"
      lsp -F "#{cursor_x},#{cursor_y} #{window_layout} #{window_width}x#{window_height} #{window_zoomed_flag} #h ## #{nonsense}|"
      display -p "#{client_name}#{client_prefix}#{client_termtype}#{session_last_attached}|#{?window_active,a,b} #{q:pane_title}"
      display -p "#{W:#I }#{P:#D }#{S:#S }"`));
});
