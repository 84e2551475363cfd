//! `warplife info`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use warplife_engine::{Comment, CommentKind, Format, Options, Universe};

use crate::progress;
use crate::terminal::{grouped, labelled, print, say};
use crate::world_flags::open_pattern;

#[derive(Args)]
pub struct Flags {
    /// A pattern file, or - for standard input
    file: PathBuf,

    /// Print one JSON object instead
    #[arg(long)]
    json: bool,
}

pub fn run(flags: &Flags) -> Result<ExitCode> {
    let file = open_pattern(&flags.file)?;
    let format = file.format();
    let pattern = progress::spinner("reading", || Universe::load(file, &Options::default()))?;
    pattern.warnings().iter().for_each(|warning| say(format!("warning: {warning}")));
    print(if flags.json { as_json(&pattern, format) } else { as_text(&pattern, format) })?;
    Ok(ExitCode::SUCCESS)
}

fn as_json(pattern: &Universe, format: Format) -> String {
    let size = pattern.topology().size();
    let texts = |kind| {
        let of_kind = pattern.comments().iter().filter(|comment| comment.kind() == kind);
        of_kind.map(Comment::text).collect::<Vec<_>>()
    };
    let joined = |kind| Some(texts(kind).join(" ")).filter(|text| !text.is_empty());
    let bounding_box = pattern.bounding_box().map(|bounds| {
        json!({
            "left": bounds.left.to_string(),
            "top": bounds.top.to_string(),
            "width": bounds.width.to_string(),
            "height": bounds.height.to_string(),
        })
    });
    let info = json!({
        "format": format.ending(),
        "rule": pattern.rule().to_string(),
        "grid": if size.is_some() { "torus" } else { "plane" },
        "width": size.map(|size| size.width()),
        "height": size.map(|size| size.height()),
        "generation": pattern.generation().to_string(),
        "population": pattern.population().to_string(),
        "bounding_box": bounding_box,
        "name": joined(CommentKind::Name),
        "author": joined(CommentKind::Author),
        "comments": texts(CommentKind::Remark),
    });
    info.to_string()
}

fn as_text(pattern: &Universe, format: Format) -> String {
    let bounds = pattern.bounding_box().map_or("none".into(), |it| {
        format!("{}x{}, with its top left at {},{}", it.width, it.height, it.left, it.top)
    });
    let mut lines = vec![
        ("format", format.to_string()),
        ("rule", pattern.rule().to_string()),
        ("grid", pattern.topology().to_string()),
        ("generation", grouped(pattern.generation())),
        ("population", grouped(pattern.population())),
        ("bounding box", bounds),
    ];
    let mut last_kind = None;
    for comment in pattern.comments() {
        let label = match comment.kind() {
            kind if last_kind.replace(kind) == Some(kind) => "",
            CommentKind::Name => "name",
            CommentKind::Author => "author",
            _ => "comments",
        };
        lines.push((label, comment.text().into()));
    }
    labelled(&lines)
}
