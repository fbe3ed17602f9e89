use std::{
    fmt::{self, Formatter},
    fs::{self, File},
    path::Path,
};

use crate::{Chart, Error, Summary, Trials, chart::Escaped};

/// A capture or an enrolment that a scheme turned down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The file, or the subject.
    pub name: String,
    /// Why.
    pub reason: String,
}

/// An evaluation as a page. It displays as HTML that loads nothing and runs no script.
#[derive(Clone, Debug)]
pub struct Report<'a> {
    /// Names and values that say how the evaluation was run.
    pub settings: Vec<(String, String)>,
    /// What was turned down, and why.
    pub refusals: Vec<Refusal>,
    /// The plots after the DET curve: histograms, ROC and CMC. A scheme may add its own.
    pub charts: Vec<Chart>,
    title: String,
    det: Chart,
    summary: &'a Summary,
    trials: &'a Trials,
}

impl<'a> Report<'a> {
    /// Plots `trials`, with the operating point of their `summary`.
    pub fn new(title: &str, summary: &'a Summary, trials: &'a Trials) -> Result<Self, Error> {
        let scores = trials.scores()?;
        let curves = [("Plain matcher, at every threshold", &scores)];
        let (point, real) = (summary.operating_point(), "Operating point: the real decisions");
        let det =
            Chart::det("Detection error trade-off", &curves).marker(real, point.fmr, point.fnmr);
        let roc = Chart::roc("Receiver operating characteristic", &curves).marker(
            real,
            point.fmr,
            summary.gar,
        );

        let [genuine, impostor] = [scores.genuine.sorted, scores.impostor.sorted].map(|mut all| {
            all.iter_mut().for_each(|score| *score = trials.direction.orient(*score));
            all
        });
        let classes = [("Genuine", &*genuine), ("Impostor", &*impostor)];
        let mut histograms = Chart::histograms("Scores", trials.direction.name(), &classes);
        if let Some(threshold) = summary.threshold {
            histograms = histograms.rule("Threshold", threshold);
        }
        let mut charts = vec![histograms, roc];
        charts.extend(trials.cmc().map(|cmc| Chart::cmc("Cumulative match characteristic", &cmc)));
        let (settings, refusals) = (Vec::new(), Vec::new());
        Ok(Self { settings, refusals, charts, title: title.into(), det, summary, trials })
    }

    /// Writes `report.html`, `det.svg` and `scores.csv` into `folder`, which is made if need be.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        for (name, text) in [("report.html", self.to_string()), ("det.svg", self.det.to_string())] {
            fs::write(folder.join(name), text).map_err(Error::io(folder.join(name)))?;
        }
        let path = folder.join("scores.csv");
        File::create(&path).and_then(|file| self.trials.write_csv(file)).map_err(Error::io(path))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (title, style) = (Escaped(&self.title), include_str!("report.css"));
        writeln!(
            f,
            r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<h1>{title}</h1>"#
        )?;
        table(f, self.summary.rows().iter().map(|(name, value)| (*name, &**value)))?;
        writeln!(f, r#"<div class="charts">{}"#, self.det)?;
        self.charts.iter().try_for_each(|chart| chart.fmt(f))?;
        writeln!(
            f,
            "</div>\n<p>A refused capture counts as a rejection, and so does each attempt of a \
             subject who failed to enrol. A rate beyond an axis, such as zero, is drawn on its edge.</p>"
        )?;
        if !self.settings.is_empty() {
            writeln!(f, "<h2>Settings</h2>")?;
            table(f, self.settings.iter().map(|(name, value)| (&**name, &**value)))?;
        }
        if !self.refusals.is_empty() {
            writeln!(f, "<h2>Refused ({})</h2>", self.refusals.len())?;
            table(f, self.refusals.iter().map(|refusal| (&*refusal.name, &*refusal.reason)))?;
        }
        writeln!(f, "</html>")
    }
}

fn table<'a>(f: &mut Formatter<'_>, rows: impl Iterator<Item = (&'a str, &'a str)>) -> fmt::Result {
    writeln!(f, "<table>")?;
    for (name, value) in rows {
        writeln!(
            f,
            r#"<tr><th scope="row">{}</th><td>{}</td></tr>"#,
            Escaped(name),
            Escaped(value)
        )?;
    }
    writeln!(f, "</table>")
}
