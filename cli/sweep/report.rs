//! What a sweep has come to, for people and for programs.

use serde_json::{Map, Value, json};
use warplife_engine::printable;
use warplife_lab::sweep::{Axis, Bin, Mean, Point, Sweep, Table};
use warplife_worlds::Figure;

use crate::terminal::{duration, grouped, labelled};

/// The summary has no more rows than fit on a screen or two.
const MOST_POINTS: usize = 60;
const WITH_A_DISTRIBUTION: [&str; 2] = ["damage_size", "damage_duration"];

pub struct Report<'a> {
    pub sweep: &'a Sweep,
    pub table: &'a Table,
    /// The table's.
    pub points: Vec<Point<'a>>,
    /// The places of the measures that were asked for.
    pub shown: Vec<usize>,
    /// The runs that were in the table before.
    pub resumed: u64,
    pub seconds: f64,
    pub interrupted: bool,
    pub saved: Vec<String>,
}

/// As in `density=30 rule=B3/S23`.
pub fn spelled<'a>(values: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    printable(&Vec::from_iter(values.map(|(name, value)| format!("{name}={value}"))).join(" "))
}

fn with_its_error(&Mean { value, error, .. }: &Mean) -> String {
    let plain = Figure { name: "", value }.to_string();
    match error {
        _ if value.is_nan() => String::new(),
        // The error has two digits, and the mean ends with those.
        1e-9..10.0 => format!("{value:.0$} ± {error:.0$}", (1.0 - error.log10().floor()) as usize),
        10.0..1e15 => {
            format!("{} ± {}", Figure { name: "", value: value.round() }, grouped(error.round()))
        }
        1e15.. => format!("{plain} ± {error:.1e}"),
        _ => plain,
    }
}

impl Report<'_> {
    pub fn names_of_the_axes(&self) -> impl Iterator<Item = &str> {
        self.sweep.axes.iter().map(Axis::name)
    }

    pub fn has_a_distribution(&self, measure: usize) -> bool {
        self.sweep.damage.is_some() && WITH_A_DISTRIBUTION.contains(&self.table.measures()[measure])
    }

    /// Of what would otherwise pass for a result.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let (points, measures) = (&self.points, self.table.measures());
        let faults = [
            ("settled", "some worlds did not settle"),
            ("damage_ended", "some damage did not end"),
        ];
        faults.into_iter().filter_map(move |(name, fault)| {
            let (place, limit) =
                (measures.iter().position(|it| *it == name)?, self.sweep.damage?.limit);
            let is_so = points.iter().any(|point| point.means[place].value < 1.0);
            is_so.then(|| {
                format!("{fault} within the --damage-limit of {}; see {name}", grouped(limit))
            })
        })
    }

    pub fn summary(&self) -> String {
        let (points, measures) = (&self.points, self.table.measures());
        let headings =
            self.names_of_the_axes().map(|name| format!("set {name}")).chain(["seeds".into()]);
        let mut rows =
            vec![Vec::from_iter(headings.chain(self.shown.iter().map(|&it| measures[it].into())))];
        rows.extend(points.iter().take(MOST_POINTS).map(|point| {
            let values =
                point.values.iter().map(|value| printable(value)).chain([grouped(point.seeds())]);
            values.chain(self.shown.iter().map(|&it| with_its_error(&point.means[it]))).collect()
        }));
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            Vec::from_iter(row.iter().enumerate().map(|(i, cell)| format!("{cell:>0$}", width(i))))
                .join("   ")
        };
        let mut lines = Vec::from_iter(rows.iter().map(line));
        if points.len() > MOST_POINTS {
            lines.push(format!(
                "and {} more, which --means and --json have",
                grouped(points.len() - MOST_POINTS)
            ));
        }
        let mut facts =
            vec![("runs", grouped(self.table.runs())), ("time", duration(self.seconds))];
        facts.extend(self.saved.iter().map(|name| ("saved", name.clone())));
        format!("{}\n\n{}", lines.join("\n"), labelled(&facts))
    }

    pub fn json(&self) -> Value {
        json!({
            "runs": self.table.runs(),
            "resumed": self.resumed,
            "seconds": self.seconds,
            "interrupted": self.interrupted,
            "points": Vec::from_iter(self.points.iter().map(|point| self.described(point))),
        })
    }

    fn described(&self, point: &Point) -> Value {
        let value =
            |text: &&str| text.parse::<serde_json::Number>().map_or(json!(text), Value::Number);
        let set = Map::from_iter(
            self.names_of_the_axes().map(String::from).zip(point.values.iter().map(value)),
        );
        let measures = self.table.measures().iter().zip(&point.means).enumerate().map(|(place, (name, mean))| {
            let mut object = json!({ "mean": mean.value, "se": mean.error });
            if self.has_a_distribution(place) {
                let bin = |it: Bin| json!({ "from": it.from, "count": it.count, "probability": it.probability });
                object["bins"] = point.distribution(place).into_iter().map(bin).collect();
            }
            (name.to_string(), object)
        });
        json!({ "set": set, "seeds": point.seeds(), "measures": Map::from_iter(measures) })
    }
}
