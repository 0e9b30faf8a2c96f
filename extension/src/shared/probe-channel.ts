// The probe runs among the page's scripts and the content script in a world of its own. They talk through
// events on `performance`, which both worlds share and which document.open() does not strip of listeners.
// A page can forge these events, so they steer only waiting and weak evidence.

/** To the probe: a content script listens now. */
export const HELLO = 'jev:hello';
/** To the probe: an action begins. */
export const BEGIN = 'jev:begin';
/** To the probe: nobody waits any more. */
export const END = 'jev:end';
/** To an earlier probe, which cancels it: the debugger session has changed. */
export const REINSTALL = 'jev:reinstall';
/** From the probe: the id of the debugger session that reaches this document. */
export const SESSION = 'jev:session';
/** From the probe: relatedTarget listens for LISTENED[detail]. */
export const LISTENER = 'jev:listener';
/** From the probe: its detail is a Work. */
export const WORK = 'jev:work';

/** What the page has started because of the action, or of loading. */
export type Work = [pendingRequests: number, pendingTimers: number, requestsStarted: number];

export const LISTENED = [
  ...['click', 'dblclick', 'contextmenu', 'mousedown', 'mouseup', 'pointerdown', 'pointerup', 'touchstart'],
  ...['mouseover', 'mouseenter', 'pointerover', 'pointerenter', 'dragstart', 'dragover', 'drop'],
  ...['mousemove', 'pointermove', 'touchmove'],
  ...['keydown', 'keypress', 'keyup', 'beforeinput', 'textInput', 'input', 'change', 'wheel'],
];
