//! Bar charts of medians, each with a line for its range.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::manual;
use crate::series::Series;

const WIDTH: i32 = 760;
const ROW: i32 = 24;
const GAP: i32 = 12;
const TOP: i32 = 42;
/// Where the bars begin, and the room for the longest.
const LEFT: i32 = 280;
const LONGEST: f64 = 410.0;

const OURS: RGBColor = RGBColor(0x1B, 0x7F, 0xC4);
const THEIRS: RGBColor = RGBColor(0xB0, 0xB6, 0xBD);

pub struct Group {
    pub label: String,
    /// One for each engine.
    pub bars: Vec<Series>,
}

/// Into the manual's folder.
pub fn write(name: &str, title: &str, engines: &[&str], groups: &[Group]) -> Result<()> {
    let spreads = groups.iter().flat_map(|group| &group.bars).filter_map(Series::spread);
    let largest = spreads.map(|[.., most]| most).fold(f64::MIN_POSITIVE, f64::max);
    let x_of = |value: f64| LEFT + (value / largest * LONGEST) as i32;
    let group_height = ROW * engines.len() as i32 + GAP;
    let height = TOP + group_height * groups.len() as i32;
    let font = |size: i32, side| {
        ("sans-serif", size).into_font().color(&BLACK).pos(Pos::new(side, VPos::Center))
    };

    let mut svg = String::new();
    {
        let page =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area();
        page.fill(&WHITE)?;
        page.draw_text(title, &font(20, HPos::Left), (GAP, TOP / 2))?;
        for (group, top) in groups.iter().zip((TOP..).step_by(group_height as usize)) {
            page.draw_text(&group.label, &font(17, HPos::Left), (GAP, top + ROW / 2))?;
            let middles = (top + ROW / 2..).step_by(ROW as usize);
            for ((engine, series), y) in engines.iter().zip(&group.bars).zip(middles) {
                page.draw_text(engine, &font(17, HPos::Right), (LEFT - GAP, y))?;
                let [least, median, most] = series.spread().unwrap_or_default().map(x_of);
                let colour = if engine.starts_with("warplife") { OURS } else { THEIRS };
                page.draw(&Rectangle::new([(LEFT, y - 9), (median, y + 9)], colour.filled()))?;
                page.draw(&PathElement::new([(least, y), (most, y)], BLACK))?;
                page.draw_text(&series.short(1), &font(17, HPos::Left), (most + GAP / 2, y))?;
            }
        }
        page.present()?;
    }
    manual::write(name, &svg)
}
