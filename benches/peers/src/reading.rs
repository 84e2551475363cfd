//! Reading a soup in each format beside `bgolly`: the whole process.

use anyhow::Result;

use crate::manual::Table;
use crate::programs::Programs;
use crate::series::Series;

const TURNS: usize = 5;
const CASES: [(&str, &str); 6] = [
    ("--size", "rle"),
    ("--soup", "rle"),
    ("--soup", "rle.gz"),
    ("--soup", "mc"),
    ("--soup", "lif"),
    ("--soup", "lif106"),
];

pub fn compare(programs: &Programs) -> Result<String> {
    let mut table = Table::new(&["soup", "format", "MB", "warplife, s", "`bgolly`, s", "ratio"]);
    for (flag, format) in CASES {
        let written = programs.warplife(&format!("{flag} 4096 -g 0 -o soup --format {format}"))?;
        let algorithm = if format == "mc" { "HashLife" } else { "QuickLife" };
        let (mut ours, mut theirs) = (Series::default(), Series::default());
        for _ in 0..TURNS {
            let read = programs.warplife("soup -g 0 --threads 1")?;
            read.check_agreement(&written.population()?, format)?;
            ours.add(read.seconds);
            theirs.add(
                programs.bgolly(&format!("-q -q -a {algorithm} -m 0 soup"))?.map(|it| it.seconds),
            );
        }
        let megabytes = programs.file("soup").metadata()?.len() as f64 / 1e6;
        let file = [format!("`{flag} 4096`"), format!("`{format}`"), format!("{megabytes:.0}")];
        table.row(file.into_iter().chain([
            ours.short(2),
            theirs.short(2),
            theirs.over(&ours).to_string(),
        ]));
    }
    Ok(table.0)
}
