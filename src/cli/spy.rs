use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Context;
use gallivant::ui::{Selector, Verb};
use gallivant::workflow::{self, Spy, SpySession};

use super::Console;
use super::app::AppArgs;
use super::console::headline;

const GLANCE: Duration = Duration::from_millis(50);
const HELP: &str = r#"  SELECTOR                the widgets that match, such as  dialog button
  = EXPRESSION            a Rhai expression, such as  = screen.find("label").len
  VERB SELECTOR           act, such as  click button[name="OK"]  or  key:escape :front
  type SELECTOR << TEXT   type into a field
  tree, picture [FILE], help, quit
With --show, click a widget in the window to get its selector."#;

/// Show an application's widgets, their selectors, and the actions derived for them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gallivant spy -- mousepad\n  gallivant spy notes.rhai")]
pub struct Args {
    /// Where to save the picture with the actions drawn on it
    #[arg(long, value_name = "FILE", default_value = "gallivant-spy.png")]
    picture: PathBuf,

    /// Keep the application running, and try selectors, expressions and actions on it
    #[arg(long)]
    live: bool,

    #[command(flatten)]
    app: AppArgs,
}

impl Args {
    pub fn execute(self, console: &Console) -> anyhow::Result<u8> {
        let spy = Spy {
            setup: self.app.setup()?,
            protocol: self.app.protocol.clone(),
            cancel: super::on_signals()?.0,
        };
        spy.execute(|session| {
            console.say(session.tree()?.trim_end());
            if self.live || self.app.show {
                self.converse(session, console)
            } else {
                save_picture(session, &self.picture, console)
            }
        })?;
        Ok(0)
    }

    fn converse(&self, session: &mut SpySession, console: &Console) -> Result<(), workflow::Error> {
        console.note(format_args!("\n{HELP}\n"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        while session.view().is_running() {
            match lines.try_recv() {
                Ok(line) if line.trim() != "quit" => {
                    self.obey(line.trim(), session, console).unwrap_or_else(|error| console.error(error))
                }
                Err(mpsc::TryRecvError::Empty) => {
                    session.idle(GLANCE)?.into_iter().for_each(|widget| console.say(widget))
                }
                _ => return Ok(()),
            }
        }
        console.note(format_args!("The application {}.", session.view().moment().seen.health));
        Ok(())
    }

    fn obey(&self, line: &str, session: &mut SpySession, console: &Console) -> anyhow::Result<()> {
        session.observe(None)?;
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        match (word, word.parse::<Verb>()) {
            ("", _) => {}
            ("help", _) => console.say(HELP),
            ("tree", _) if rest.is_empty() => console.say(session.tree()?.trim_end()),
            ("picture", _) => {
                save_picture(session, if rest.is_empty() { &self.picture } else { Path::new(rest) }, console)?
            }
            _ if line.starts_with('=') => {
                console.say(session.evaluate(&line[1..]).map_err(anyhow::Error::msg)?)
            }
            (_, Ok(verb)) => {
                let (selector, text) = rest
                    .split_once("<<")
                    .map_or((rest, None), |(selector, text)| (selector, Some(text.trim())));
                let step = session.act(verb, selector.parse()?, text)?.context("nothing usable matches")?;
                console.say(format_args!("{step}  [{}]", step.event));
                session.faults().iter().for_each(|fault| console.say(headline(fault)));
            }
            _ => {
                let found = session.find(&line.parse::<Selector>()?)?;
                console.say(if found.is_empty() { "no match".to_owned() } else { found.join("\n") });
            }
        }
        Ok(())
    }
}

fn save_picture(session: &mut SpySession, file: &Path, console: &Console) -> Result<(), workflow::Error> {
    if let Some(picture) = session.picture()? {
        fs_err::write(file, picture.to_png())?;
        console.note(format_args!(
            "\n{} shows the actions: green to click, blue to type, orange for others.",
            file.display()
        ));
    }
    Ok(())
}
