//! Goes to a use of the part's entities, or to the definition of a name.

use second_look_engine::NamePlace;

use crate::reader::layers::{Choice, Layer, Menu};
use crate::reader::message::Job;
use crate::reader::state::Reader;
use crate::reader::text::run;
use crate::render::style::{FAINT, PLACE, PLAIN, STRONG};
use crate::render::words::shortened;

impl Reader {
    pub(super) fn ask_for_uses(&mut self) {
        match self.part().map(|part| part.of(&self.reviewed().review)) {
            Some(part) if !part.uses.is_empty() => self.start(Job::Uses(part.id.clone())),
            _ => self.say("No sure use of this part's entities was found. There may still be some."),
        }
    }

    pub(super) fn ask_for_definitions(&mut self) {
        let here = self.sheet.as_ref().and_then(|sheet| sheet.at(sheet.row()?));
        match here.map(|(path, side, line)| Job::Definitions { path: path.clone(), side, line }) {
            Some(job) => self.start(job),
            None => self.say("Go to a line of code first."),
        }
    }

    pub(super) fn offer_places(&mut self, title: &str, mut places: Vec<NamePlace>) {
        let has_one_name = places.iter().all(|place| place.name == places[0].name);
        let entry = |place: NamePlace| {
            let name = if has_one_name { String::new() } else { format!("{}  ", place.name) };
            let words = vec![
                run(STRONG, name),
                run(PLACE, format!("{}:{}", String::from_utf8_lossy(place.path.name()), place.line)),
                run(PLAIN, format!("  {}", shortened(&place.text, 70))),
                run(FAINT, format!("  {}", place.note)),
            ];
            (words, Choice::Visit(place))
        };
        match places.len() {
            0 => self.say("No name on this line was found to be defined in the repository."),
            1 => self.visit_place(places.remove(0)),
            _ => {
                let title = if has_one_name { format!("{title} of {}", places[0].name) } else { title.to_owned() };
                self.show(Layer::Menu(Menu { title, entries: places.into_iter().map(entry).collect(), at: 0 }));
            }
        }
    }

    /// Shows the line in its file, so that leaving the page leads back to the part.
    pub(super) fn visit_place(&mut self, NamePlace { name, path, side, line, note, .. }: NamePlace) {
        let note = if note.is_empty() { name } else { format!("{name}: {note}") };
        self.start(Job::Peek { path, side, line, note });
    }
}
