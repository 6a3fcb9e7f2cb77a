//! What models' scores become: tables, charts and a page.

mod files;
mod page;
mod tables;

use std::fs;
use std::path::Path;

use super::canvas::Canvas;
use super::chart::WIDE;
use super::chart::scores::SCORE_CHARTS;
use super::{PAGE, Plot};
use crate::base::control::Control;
use crate::base::error::{Context, Result, ensure};
use crate::base::overwrite::Overwrite;
use crate::results::folder::{RunFolder, is_own_figure, start_of};
use crate::results::score::Scores;

const PUZZLES: &str = "puzzles.csv";

/// Each file but the charts, and a mark near its start that says that dokubench wrote it.
const MARKS: [(&str, &str); 6] = [
    ("scores.csv", "model,group,puzzles,answers,solved,"),
    ("pairs.csv", "group,model,rival,puzzles,difference,"),
    ("compute.csv", "model,column,compute,puzzles,"),
    (PUZZLES, "model,puzzle,grid,group,solutions,"),
    ("table.tex", tables::LATEX_MARK),
    (PAGE, "content=\"dokubench\">"),
];

fn chart_files(chart: &str) -> [String; 3] {
    ["svg", "png", "pdf"].map(|kind| format!("charts/{chart}.{kind}"))
}

fn is_own(folder: &Path, name: &str) -> bool {
    let Some((_, mark)) = MARKS.iter().find(|file| file.0 == name) else {
        return is_own_figure(&folder.join(name));
    };
    String::from_utf8_lossy(&start_of(&folder.join(name), 400)).contains(mark)
}

impl Scores {
    /// Writes the tables, the charts and `report.html` into a folder, in place of earlier scores. It
    /// replaces any other file only with `force`, and never an input.
    pub fn write(&self, out: impl AsRef<Path>, force: bool, control: &Control) -> Result<()> {
        let (out, overwrite) = (out.as_ref(), Overwrite { force, inputs: self.inputs.clone() });
        let folder = RunFolder::at(out);
        ensure!(!folder.holds_a_run(), WouldOverwrite, "{} holds a run: choose another --out", out.display());
        let mut files = vec![
            ("scores.csv".to_owned(), self.to_csv()?.into_bytes()),
            ("table.tex".to_owned(), tables::latex(self).into_bytes()),
            (PAGE.to_owned(), page::page(self)?.into_bytes()),
            ("pairs.csv".to_owned(), files::pairs(self)?),
        ];
        files.extend(files::compute(self)?.map(|text| ("compute.csv".to_owned(), text)));
        for chart in SCORE_CHARTS.iter().filter(|chart| (chart.applies)(self)) {
            let screen = chart.canvas(self, Canvas::new(WIDE), true);
            let paper = chart.canvas(self, Plot::new(chart.name).canvas()?, false);
            let pictures = [screen.svg(chart.title)?.into_bytes(), screen.png()?, paper.pdf(chart.title)?];
            files.extend(chart_files(chart.name).into_iter().zip(pictures));
        }
        let names = || files.iter().map(|file| &*file.0).chain([PUZZLES]);
        names().try_for_each(|name| overwrite.check(&out.join(name), || is_own(out, name)))?;

        let _deferral = control.defer_exit();
        fs::create_dir_all(out).cannot("write to the folder", out)?;
        let all =
            SCORE_CHARTS.iter().flat_map(|chart| chart_files(chart.name)).chain(["compute.csv".to_owned()]);
        for stale in
            all.filter(|name| names().all(|new| new != name) && is_own(out, name)).map(|name| out.join(name))
        {
            fs::remove_file(&stale).cannot("remove", &stale)?;
        }
        files.iter().try_for_each(|(name, contents)| folder.write(name, contents))?;
        folder.write_with(PUZZLES, |out| files::puzzles(self, out))
    }
}
