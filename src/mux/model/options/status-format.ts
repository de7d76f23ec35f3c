/** The default `status-format`: a line of tabs, a line of panes and a line of sessions, made from the other options. */

/** `status-left` or `status-right`, in its style and cut to its length. */
export function statusSide(name: 'left' | 'right'): string {
  const text = `#{T;=/#{status-${name}-length}:status-${name}}`;
  return `#[nolist align=${name} range=${name} #{E:status-${name}-style}]#[push-default]${text}#[pop-default]#[norange default]`;
}

export const STATUS_LIST_START = '#[list=on align=#{status-justify}]';

/** Later styles are added to earlier ones, except that `default` would undo them. */
function styleIf(condition: string, option: string): string {
  return `#{?#{&&:${condition},#{!=:#{E:${option}},default}}, #{E:${option}},}`;
}

function listItem(style: string, text: string, separator: string): string {
  return `#[${style}]#[push-default]${text}#[pop-default]#[norange list=on default]#{?loop_last_flag,,${separator}}`;
}

function tab(style: string, format: string): string {
  const marks = [
    styleIf('#{window_last_flag}', 'window-status-last-style'),
    styleIf('#{window_bell_flag}', 'window-status-bell-style'),
    styleIf(
      '#{!:#{window_bell_flag}},#{||:#{window_activity_flag},#{window_silence_flag}}',
      'window-status-activity-style',
    ),
  ];
  const styles = `range=window|#{window_index} ${style}${marks.join('')}`;
  return listItem(styles, `#{T:${format}}`, '#{E:window-status-separator}');
}

function tabsLine(): string {
  const own = '#{E:window-status-current-style}';
  const currentStyle = `#{?#{==:${own},default},#{E:window-status-style},${own}}`;
  const other = tab('#{E:window-status-style}', 'window-status-format');
  const current = tab(`list=focus ${currentStyle}`, 'window-status-current-format');
  return `${statusSide('left')}${STATUS_LIST_START}#{W:${other},${current}}${statusSide('right')}`;
}

function listLine(loop: 'P' | 'S', kind: 'pane' | 'session', text: string): string {
  const style = `range=${kind}|#{${kind}_id} #{E:${kind}-status-style}`;
  const other = listItem(style, text, '  ');
  const current = listItem(`${style} list=focus${styleIf('1', `${kind}-status-current-style`)}`, `${text}*`, ' ');
  return `#[align=left]#{R: ,#{w:session_name}}${loop}: ${STATUS_LIST_START}#{${loop}:${other},${current}}`;
}

export const DEFAULT_STATUS_FORMAT: string[] = [
  tabsLine(),
  listLine('P', 'pane', '#P[#{pane_width}x#{pane_height}]'),
  listLine('S', 'session', '#S#{session_alert}'),
];
