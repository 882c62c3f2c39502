module static;



/// The first match and its groups, as an array of strings. `()` if there is none.
fn capture(text: string, regex: string) -> Fallible<? >;

/// Such an array for every match.
fn captures(text: string, regex: string) -> Fallible<Array >;

/// The items as one string, with `separator` between them.
fn join(array: array, separator: string) -> String;

/// Whether a regular expression is found in the text. Write it as `#"\d+"#`.
fn matches(text: string, regex: string) -> Fallible<bool >;

/// The text with every `old` replaced by `fresh`. Rhai's own `replace` returns nothing.
fn replace(text: string, old: string, fresh: string) -> string;

/// A copy with every match replaced. `$1` stands for a group.
fn substitute(text: string, regex: string, replacement: string) -> Fallible<String >;

/// The first number in the text, as in `-1,234.50 €` or `1.234,50`. `()` if there is none.
fn to_number(text: string) -> Fallible<? >;

/// The text without the space around it. Rhai's own `trim` returns nothing.
fn trim(text: string) -> string;

/// The actions executed in this run.
fn get actions(progress: Progress) -> int;

/// The share of the events seen that have been tried, from 0 to 1.
fn get coverage(progress: Progress) -> float;

/// The findings that count.
fn get findings(progress: Progress) -> int;

/// The same in hours.
fn get hours(progress: Progress) -> float;

/// The same in minutes.
fn get minutes(progress: Progress) -> float;

/// The time spent exploring in this run.
fn get seconds(progress: Progress) -> float;

/// The sequences finished in this run.
fn get sequences(progress: Progress) -> int;

/// The states known.
fn get states(progress: Progress) -> int;

/// With `--profiles`: the share of the users' pairs of steps that have been taken, from 0 to 1.
fn get usage_coverage(progress: Progress) -> float;

/// With `--profiles`: the probability that users take an event next, after the events in `history`. That
/// may be empty, or begin with `"INIT"`. It is 0 for what no user did, and without profiles.
fn probability(history: array, event: string) -> Fallible<float >;

/// What was remembered under a key, or `otherwise`.
fn recall(key: string, otherwise: ?) -> Fallible<? >;

/// Keeps a value across sequences and reloads, until Gallivant ends. Each worker has its own. Only data can be kept: numbers,
/// strings, arrays and maps. A verdict that depends on it may not replay.
fn remember(key: string, value: ?) -> Fallible<() >;

/// Copies a file or folder, named relative to the protocol, to a place in the home such as `~/books.xhb`.
fn copy(sandbox: Sandbox, source: string, target: string) -> Fallible<() >;

/// The path that `~` stands for.
fn get home(sandbox: Sandbox) -> Fallible<String >;

/// On Windows, gives the application a registry key, such as `HKCU\Software\Maker\Program`, with just these
/// texts and numbers. Your own key is moved aside, and put back after the sequence.
fn reset_registry(sandbox: Sandbox, key: string, values: map) -> Fallible<() >;

/// Runs a command outside any sandbox, in the protocol's folder, and returns its output.
fn run(machine: Machine, command: array) -> Fallible<String >;

/// Runs a command, given as an array, in the sandbox, and returns its output. It must succeed.
fn run(sandbox: Sandbox, command: array) -> Fallible<String >;

/// Starts a command outside any sandbox. It is ended when Gallivant ends.
fn service(machine: Machine, command: array) -> Fallible<() >;

/// Starts a command that runs beside the application for this sequence, on the sandbox's own network.
fn service(sandbox: Sandbox, command: array) -> Fallible<() >;

/// Writes a file in the home.
fn write(sandbox: Sandbox, target: string, content: string) -> Fallible<() >;

/// A step for `property` and `add_steps`: a click on the first usable match.
fn click(selector: string) -> Fallible<Step >;

/// Clicks the first usable match, waiting up to ten seconds for one.
fn click(ui: Ui, selector: string) -> Fallible<() >;

/// The screen as it is now.
fn get screen(ui: Ui) -> Fallible<View >;

/// A step that presses a key or shortcut, such as `enter` or `ctrl+shift+s`, in the front window.
fn press(keys: string) -> Fallible<Step >;

/// Presses a key or shortcut.
fn press(ui: Ui, keys: string) -> Fallible<() >;

/// The value of an environment variable, which can be typed or put in `env`, but not read. Logs,
/// sequences and reports hold only its name.
fn secret(variable: string) -> Text;

/// A step with any verb.
fn step(verb: string, selector: string) -> Fallible<Step >;

/// Takes a step with any verb.
fn step(ui: Ui, verb: string, selector: string) -> Fallible<() >;

/// Any text of a class: `negative`, `real`, `long-file-name`, `empty`, `special`, `zero`,
/// `existing-file`, `missing-file`, `word`, `number`, `very-long` or `other-script`.
fn text_class(name: string) -> Fallible<Text >;

/// A step that replaces a field's content.
fn type_text(selector: string, value: ?) -> Fallible<Step >;

/// Replaces a field's content.
fn type_text(ui: Ui, selector: string, value: ?) -> Fallible<() >;

/// Waits up to `limit` seconds for a usable match, and tells whether one came.
fn wait_for(ui: Ui, selector: string, limit: ?) -> Fallible<bool >;

/// Adds an action on each usable match. The verbs are `click`, `double-click`, `right-click`, `hover`,
/// `type`, `key:KEYS`, `scroll-up`, `scroll-down`, `slide`, `drag`, `expand`, `close` and `raise`, and on a
/// page `back`, `forward`, `reload` and `visit`, which goes to the first page.
fn add(actions: Actions, verb: string, selector: string) -> Fallible<Actions >;

/// The same with a weight other than 1.
fn add(actions: Actions, verb: string, selector: string, weight: ?) -> Fallible<Actions >;

/// Adds a click `x` and `y` pixels from the top left corner of each match, for a control that the
/// tree lacks.
fn add_click_at(actions: Actions, selector: string, x: int, y: int) -> Fallible<Actions >;

/// Adds a drag from each match of `selector` to any match of `onto`.
fn add_drag(actions: Actions, selector: string, onto: string, weight: ?) -> Fallible<Actions >;

/// Adds for each usable match, a button, an action that fills in its form or dialog and then clicks it.
fn add_form(actions: Actions, selector: string, weight: ?) -> Fallible<Actions >;

/// Adds an action of several steps, where its first can be taken. It ends early at a step that cannot.
fn add_steps(actions: Actions, steps: array, weight: ?) -> Fallible<Actions >;

/// How many actions there are.
fn get len(actions: Actions) -> int;

/// Keeps just the actions on the matching widgets.
fn only(actions: Actions, selector: string) -> Fallible<Actions >;

/// Types only these into the matching fields: strings, a `secret`, or a `text_class`.
fn texts(actions: Actions, selector: string, values: array) -> Fallible<Actions >;

/// Makes the actions on the matching widgets `factor` times as likely.
fn weigh(actions: Actions, selector: string, factor: ?) -> Fallible<Actions >;

/// The same for those with that verb.
fn weigh(actions: Actions, selector: string, verb: string, factor: ?) -> Fallible<Actions >;

/// Drops every action on the matching widgets.
fn without(actions: Actions, selector: string) -> Fallible<Actions >;

/// Drops only those with that verb.
fn without(actions: Actions, selector: string, verb: string) -> Fallible<Actions >;

op !=(Widget, Widget) -> bool;

op ==(Widget, Widget) -> bool;

/// The name of its event with that verb, such as `main/button:Save/click`.
fn event(widget: Widget, verb: string) -> Fallible<String >;

/// The matches inside it.
fn find(widget: Widget, selector: string) -> Fallible<Array >;

/// The first match inside it, or `()`.
fn first(widget: Widget, selector: string) -> Fallible<? >;

/// Whether it matches.
fn fits(widget: Widget, selector: string) -> Fallible<bool >;

/// Whether it is ticked, or pressed in.
fn get checked(widget: Widget) -> bool;

/// The widgets directly in it.
fn get children(widget: Widget) -> array;

/// How many pixels of its width or height are cut off by its window, a scroll area or the display.
fn get clipped(widget: Widget) -> int;

/// Whether it is not greyed out.
fn get enabled(widget: Widget) -> bool;

/// Whether it has the keyboard.
fn get focused(widget: Widget) -> bool;

/// Its height.
fn get height(widget: Widget) -> int;

/// The developer's name for it, where the toolkit tells.
fn get id(widget: Widget) -> String;

/// The accessible name.
fn get name(widget: Widget) -> String;

/// The widget that it is in, or `()` for a window.
fn get parent(widget: Widget) -> ?;

/// Such as `button` or `label`.
fn get role(widget: Widget) -> String;

/// For a table, tree or list: the texts of each row in view, as an array of arrays.
fn get rows(widget: Widget) -> array;

/// Whether it is the selected row or tab.
fn get selected(widget: Widget) -> bool;

/// The content: what a field holds, a label says, or a slider is set to.
fn get text(widget: Widget) -> String;

/// Its width, including what is out of view.
fn get width(widget: Widget) -> int;

/// The window or dialog that it is in.
fn get window(widget: Widget) -> Widget;

/// Its left edge on the display, in pixels.
fn get x(widget: Widget) -> int;

/// Its top edge.
fn get y(widget: Widget) -> int;

/// Whether anything inside it matches.
fn has(widget: Widget, selector: string) -> Fallible<bool >;

fn to_debug(widget: Widget) -> String;

/// In plain words, such as `button "Save"`.
fn to_string(widget: Widget) -> String;

/// The widgets that match a CSS selector, in document order.
fn find(screen: Screen, selector: string) -> Fallible<Array >;

/// The first match, or `()`.
fn first(screen: Screen, selector: string) -> Fallible<? >;

/// The action that led here, or `()` at the start and after a wait.
fn get action(screen: Screen) -> ?;

/// The signal that killed it, as `SIGSEGV`, or `exit status N` if that is not 0. Else `()`.
fn get crash(screen: Screen) -> ?;

/// The event's name, such as `main/File/menuitem:Save/click`.
fn get event(action: Action) -> String;

/// Whether it has stopped answering.
fn get frozen(screen: Screen) -> bool;

/// The resident memory of the application's processes, in megabytes.
fn get memory(screen: Screen) -> float;

/// Both together.
fn get output(screen: Screen) -> String;

/// The screen before this one, or `()` at the start.
fn get previous(screen: Screen) -> ?;

/// The seconds from the last action's input to this screen.
fn get response(screen: Screen) -> float;

/// False if the application has ended or frozen. The screen then has no widgets.
fn get running(screen: Screen) -> bool;

/// The seconds since the sequence began.
fn get seconds(screen: Screen) -> float;

/// The native stack of a crash or freeze, innermost first, each frame as `function (file)`.
fn get stack(screen: Screen) -> array;

/// An id that is the same for all screens that offer the same controls.
fn get state(screen: Screen) -> String;

/// What the application wrote to standard error since the screen before.
fn get stderr(screen: Screen) -> String;

/// The same for standard output.
fn get stdout(screen: Screen) -> String;

/// What it typed. Empty if it typed nothing, or a secret.
fn get text(action: Action) -> String;

/// The texts typed so far in this sequence.
fn get typed(screen: Screen) -> array;

/// The address of the page, or `""` if this is none.
fn get url(screen: Screen) -> String;

/// Its verb, such as `click`, `type` or `key:ctrl+z`.
fn get verb(action: Action) -> String;

/// The lasting words of a text: without numbers, addresses, paths and what was typed.
fn gist(screen: Screen, text: string) -> String;

/// The matches whose text or name fits a regular expression, once echoes of typed text are taken out.
fn grep(screen: Screen, selector: string, regex: string) -> Fallible<Array >;

/// Whether anything matches.
fn has(screen: Screen, selector: string) -> Fallible<bool >;

/// What the browser has reported since the screen before, of the kind `exception`, `console` or `response`.
/// Each is a map with a `message` and a `stack`. A response, which is one of the site's with a status
/// of 400 or more, has `url`, `status` and `cause`: `link`, `form`, `script`, `history`, `resource`,
/// `fetch` or `other`.
fn incidents(screen: Screen, kind: string) -> Fallible<Array >;

/// The pairs of matches that cover each other by more than `pixels` both ways, without one being
/// inside the other in the tree.
fn overlapping(screen: Screen, selector: string, pixels: int) -> Fallible<Array >;

fn to_debug(action: Action) -> String;

fn to_string(action: Action) -> String;

/// A text without its echoes of what was typed.
fn without_typed(screen: Screen, text: string) -> String;

/// Adds the stack or output that the report shows with it.
fn detail(fault: Fault, text: string) -> Fault;

/// A fault of medium severity. Faults whose messages differ only in numbers, paths and typed text
/// are one finding.
fn fault(message: string) -> Fault;

/// A fault that is `critical`, `high`, `medium` or `low`.
fn fault(message: string, severity: string) -> Fallible<Fault >;

/// A fault at a widget, which the report marks. Each window and control has its own finding.
fn fault(message: string, widget: Widget) -> Fault;

/// A fault with both.
fn fault(message: string, widget: Widget, severity: string) -> Fallible<Fault >;

/// Groups faults into findings by exactly this text, and not by their message and widget.
fn identified_by(fault: Fault, text: string) -> Fault;

/// Also tells faults apart by the event that set them off. For those that carry no other mark.
fn per_event(fault: Fault) -> Fault;

fn to_debug(fault: Fault) -> String;

fn to_string(fault: Fault) -> String;

/// Registers `|screen, actions| ...`, which adds, drops and weighs the actions on each screen.
fn actions(hook: Fn) -> Fallible<() >;

/// The same under a name, by which it can be replaced or disabled.
fn actions(name: string, hook: Fn) -> Fallible<() >;

/// Registers `|machine, progress| ...`, which runs once at the very end.
fn after_campaign(hook: Fn) -> Fallible<() >;

/// Registers `|machine, progress| ...`, which runs each time that the application has been ended.
fn after_sequence(hook: Fn) -> Fallible<() >;

/// Says how to start the application: `command` or `url` or both, and optionally `env`, `directory`,
/// `network`, `writable`, `ready`, `start_timeout`, `freeze_timeout`, `length`, `real_time` and `tree`.
/// For a `url` there are also `allow`, `storage`, `viewport`, `locale`, `trust_certificate` and `browser`.
fn app(settings: map) -> Fallible<() >;

/// Registers `|machine| ...`, which runs once before the application is first started.
fn before_campaign(hook: Fn) -> Fallible<() >;

/// Registers `|machine| ...`, which runs before each start of the application, replays included.
fn before_sequence(hook: Fn) -> Fallible<() >;

/// Turns off an oracle, or a named `actions` hook, that was registered before.
fn disable(name: string) -> Fallible<() >;

/// Once `when: |screen| ...` is true, `then: |screen| ...` must become true `within` that many
/// seconds. Gallivant keeps still meanwhile.
fn eventually(name: string, parts: map) -> Fallible<() >;

/// Inside a hook: whether `app` gives a `storage`, whose session would not outlast signing out.
fn has_saved_session() -> bool;

/// Inside a hook: whether the oracle of that name is in force.
fn is_on(name: string) -> bool;

/// An example that the oracle must find fault with. `gallivant check` runs it.
fn must_flag(oracle: string, example: ?) -> Fallible<() >;

/// An example that the oracle must let pass.
fn must_pass(oracle: string, example: ?) -> Fallible<() >;

/// Registers `|sandbox| ...`, which prepares the fresh sandbox of each sequence.
fn on_reset(hook: Fn) -> Fallible<() >;

/// Registers `|ui| ...`, which leads the started application to where testing begins.
fn on_start(hook: Fn) -> Fallible<() >;

/// Registers `|screen| ...`, which returns nothing, a `fault`, or an array of faults. It takes the
/// place of a canned oracle of that name.
fn oracle(name: string, hook: Fn) -> Fallible<() >;

/// `linux` or `windows`.
fn platform() -> String;

/// Where `when: |screen| ...` is true, the `steps` become an action. Once they are taken,
/// `then: |before, after| ...` judges like an oracle. `weight` is optional.
fn property(name: string, parts: map) -> Fallible<() >;

/// Registers `|progress| ...`, which ends the campaign by returning true.
fn stop(hook: Fn) -> Fallible<() >;
