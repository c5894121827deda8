//! The list of scenes, by topic.

use crate::bench::Bench;
use crate::subject::Subject;
use anyhow::Result;
use dolmen_scenes::{Scene, Size, Topic, find};
use three_d::egui::{Checkbox, CollapsingHeader, ComboBox, ScrollArea, TextEdit, Ui};

pub fn show(ui: &mut Ui, bench: &mut Bench, search: &mut String) -> Result<()> {
    let (mut scene, mut is_reduced) = (bench.subject.scene, bench.subject.size == Size::Reduced);
    ui.add_space(4.0);
    ui.add(TextEdit::singleline(search).hint_text("Find a scene"));
    let is_named = find(scene.name).is_some();
    let mut has_changed = ui.add_enabled(is_named, Checkbox::new(&mut is_reduced, "Reduced size")).changed();
    if !scene.cases.is_empty() {
        ComboBox::from_label("Case").selected_text(scene.case.to_string()).width(80.0).show_ui(ui, |ui| {
            for &case in scene.cases {
                has_changed |= ui.selectable_value(&mut scene.case, case, case.to_string()).changed();
            }
        });
    }
    ui.separator();
    let search = search.to_lowercase();
    let is_found = |scene: &Scene| scene.name.contains(&search) || scene.description.to_lowercase().contains(&search);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for topic in Topic::ALL {
            CollapsingHeader::new(topic.name()).default_open(true).show(ui, |ui| {
                for listed in topic.scenes().filter(is_found) {
                    let label = ui.selectable_label(listed.name == scene.name, listed.name);
                    if label.on_hover_text(listed.description).clicked() {
                        (scene, has_changed) = (listed, true);
                    }
                }
            });
        }
    });
    if has_changed {
        bench.open(Subject::new(scene, if is_reduced { Size::Reduced } else { Size::Full }))
    } else {
        Ok(())
    }
}
