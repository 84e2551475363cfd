//! The dense engine. An "element" in criterion's reports is one cell update, or one cell.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use warplife_engine::{
    Density, Engine, Format, Options, PatternFile, Rule, Simd, Size, Threads, Universe,
};

const GENERATIONS: u64 = 256;

fn one_thread() -> Options {
    let mut options = Options::default();
    (options.engine, options.threads) = (Engine::Dense, Threads::ONE);
    options
}

fn soup(size: Size, rule: &str, options: &Options) -> Universe {
    Universe::random_with(size, rule.parse().unwrap(), Density::default(), 1, options).unwrap()
}

fn step(criterion: &mut Criterion, name: &str, size: &str, rule: &str, options: &Options) {
    let size: Size = size.parse().unwrap();
    let warm_soup = || {
        let mut soup = soup(size, rule, options);
        soup.advance(1).unwrap();
        soup
    };
    let mut group = criterion.benchmark_group("step");
    group.sample_size(10).throughput(Throughput::Elements(size.cells() * GENERATIONS));
    group.bench_function(name, |bencher| {
        let advance = |soup: &mut Universe| soup.advance(GENERATIONS).unwrap();
        bencher.iter_batched_ref(warm_soup, advance, BatchSize::PerIteration);
    });
}

fn stepping(criterion: &mut Criterion) {
    for size in ["100", "1024", "4096", "10007x9973", "16384"] {
        step(criterion, &format!("size/{size}"), size, "B3/S23", &one_thread());
    }
    for rule in ["B36/S23", "B3678/S34678"] {
        step(criterion, &format!("rule/{rule}"), "4096", rule, &one_thread());
    }
    for simd in Simd::supported() {
        let mut options = one_thread();
        options.simd = simd;
        step(criterion, &format!("simd/{simd}"), "4096", "B3/S23", &options);
    }
    step(criterion, "threads/all", "4096", "B3/S23", &Options::default());
}

fn cells_in_and_out(criterion: &mut Criterion) {
    let (size, options) = (Size::new(4096, 4096).unwrap(), one_thread());
    let mut group = criterion.benchmark_group("cells");
    group.sample_size(10).throughput(Throughput::Elements(size.cells()));
    group.bench_function("fill", |bencher| {
        bencher.iter(|| Universe::random_with(size, Rule::LIFE, Density::default(), 1, &options));
    });

    let soup = soup(size, "B3/S23", &options);
    let to_rle = || {
        let mut rle = Vec::new();
        soup.write(Format::Rle, &mut rle).unwrap();
        rle
    };
    group.bench_function("write_rle", |bencher| bencher.iter(to_rle));
    let rle: &'static [u8] = to_rle().leak();
    group.bench_function("read_rle", |bencher| {
        bencher.iter(|| Universe::load(PatternFile::from_reader(rle, "soup").unwrap(), &options));
    });
}

criterion_group!(benches, stepping, cells_in_and_out);
criterion_main!(benches);
