//! What watching costs, without a window. Each group has its baseline as its first entry.
#![allow(missing_docs, reason = "criterion's macro makes a public function")]

use std::hint::black_box;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use warplife_engine::{Control, Size, Threads};
use warplife_viewer::unstable::{Camera, Picture, Runner, Space, Speed, Zoom};
use warplife_worlds::{History, Registry, Settings, World, life};

const SCREEN: [u32; 2] = [1920, 1080];
const PIXELS: usize = (SCREEN[0] * SCREEN[1]) as usize;

fn soup(side: u64) -> Box<dyn World> {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (Some(Size::new(side, side).unwrap().into()), Some(1));
    settings.options.threads = Threads::ONE;
    life::KIND.create(settings).unwrap()
}

fn whole_view(world: &dyn World) -> Camera {
    let mut camera = Camera::new(Space::of(world), SCREEN);
    camera.fit(&world.bounds());
    camera
}

/// Both threads' work for a frame: the world draws it, and the window lays it into its buffer.
fn redraw(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("redraw");
    group
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20);
    let (source, mut screen) = (vec![[1u8; 4]; PIXELS], vec![[0u8; 4]; PIXELS]);
    group.bench_function("plain copy", |bencher| {
        bencher.iter(|| black_box(&mut screen).copy_from_slice(black_box(&source)))
    });

    let (world, mut picture) = (soup(65536), Picture::default());
    let mut camera = whole_view(&*world);
    camera.zoom_to(Zoom::CLOSEST, [0, 0]);
    loop {
        let zoom = camera.zoom();
        group.bench_function(zoom.to_string(), |bencher| {
            bencher.iter(|| {
                // Far enough that no cell is still in a cache.
                camera.pan([2011, 1103]);
                picture.draw(&*world, &camera).unwrap();
                picture.show(&camera, &mut screen, SCREEN[0] as usize);
            });
        });
        camera.zoom_to(zoom.plus(-1), [0, 0]);
        if camera.zoom() == zoom {
            break;
        }
    }
}

fn generation(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("generation");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .measurement_time(Duration::from_secs(8));
    let (mut world, mut picture, mut screen) =
        (soup(65536), Picture::default(), vec![[0; 4]; PIXELS]);
    let (camera, one, control) = (whole_view(&*world), 1.into(), Control::new());
    group
        .bench_function("alone", |bencher| bencher.iter(|| world.advance(&one, &control).unwrap()));
    group.bench_function("with its frame", |bencher| {
        bencher.iter(|| {
            world.advance(&one, &control).unwrap();
            picture.draw(&*world, &camera).unwrap();
            picture.show(&camera, &mut screen, SCREEN[0] as usize);
            (world.population(), world.bounds())
        });
    });
}

/// The time for the first generations of a fresh soup, before `auto` finds anything to skip.
fn flat_out(criterion: &mut Criterion) {
    const GENERATIONS: u64 = 8000;
    let mut group = criterion.benchmark_group("flat out");
    group
        .sampling_mode(SamplingMode::Flat)
        .sample_size(10)
        .measurement_time(Duration::from_secs(14));
    group.bench_function("as in run", |bencher| {
        let advance = |world: &mut Box<dyn World>| {
            world.advance(&GENERATIONS.into(), &Control::new()).unwrap()
        };
        bencher.iter_batched_ref(|| soup(4096), advance, criterion::BatchSize::PerIteration);
    });

    let (mut frames, mut watched) = (0u32, Duration::ZERO);
    let mut watch = || {
        let (world, mut picture, (wake, woken)) = (soup(4096), Picture::default(), mpsc::channel());
        let camera = whole_view(&*world);
        let wake = Arc::new(move || wake.send(()).unwrap_or(()));
        let (runner, mut status) =
            Runner::start(History::new(world, 10).unwrap(), Registry::new([]), wake).unwrap();
        runner.look(&camera);
        runner.set_speed(Speed::FlatOut);
        let start = Instant::now();
        runner.set_playing(true);
        while status.generation < GENERATIONS.into() {
            woken.recv().unwrap();
            frames += u32::from(runner.take(&mut status, &mut picture));
        }
        watched += start.elapsed();
        start.elapsed().mul_f64(GENERATIONS as f64 / status.generation.to_f64())
    };
    group.bench_function("watched", |bencher| {
        bencher.iter_custom(|runs| (0..runs).map(|_| watch()).sum())
    });
    if frames > 0 {
        println!(
            "{:.1} frames a second were published\n",
            f64::from(frames) / watched.as_secs_f64()
        );
    }
}

criterion_group!(benches, redraw, generation, flat_out);
criterion_main!(benches);
