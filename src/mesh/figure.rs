//! An animated block: its samples, sorted into limbs by the cheapest way of playing each.
//!
//! What never changes stays in the tile. Faces that move as one become a node with a transform,
//! faces that bend get morph targets, and faces that change in any other way are switched on and off.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use indexmap::{IndexMap, IndexSet};
use xxhash_rust::xxh3::Xxh3Default;

use super::rigid::Motion;
use super::tile::{Batch, Primitive, Surface};
use super::{Instance, Polygon};
use crate::game::{Id, Srgb};
use crate::model::{Quad, Timing};
use crate::tint::BiomeColor;

/// More separate rigid motions than this are cheaper as one morph.
const MAX_RIGID_LIMBS: usize = 32;
/// WebGL 2 is only sure to take this many.
const MAX_MORPH_TARGETS: usize = 255;

pub(crate) struct Figure {
    pub(crate) name: String,
    /// A hash of all of it: blocks whose figures have the same one share their meshes.
    pub(crate) look: u64,
    pub(crate) limbs: Vec<Limb>,
}

#[derive(Clone)]
pub(crate) struct Limb {
    /// Relative to the pivot.
    quads: Vec<Quad>,
    pub(crate) pivot: Vec3,
    /// For each morph target, how far each quad's corners move.
    targets: Vec<Vec<[Vec3; 4]>>,
    pub(crate) clips: Vec<Arc<Clip>>,
}

/// One property's values over one period.
pub(crate) struct Clip {
    pub(crate) property: Property,
    /// Times in seconds from 0 to the period, each with a value of up to four numbers.
    pub(crate) keys: Vec<(f64, Vec4)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    /// A scale of 1 or 0, which holds until the next key.
    Shown,
    /// Which of this many morph targets is on, counting from 1.
    Morph(usize),
    /// A texture's offset, which holds until the next key.
    TextureOffset,
}

/// Turns quads into the quads that are drawn, which may be more or fewer.
pub(super) type Finisher<'a> = &'a dyn Fn(Vec<Quad>) -> Vec<Quad>;

/// The moments at which an animation is sampled, at most `limit` of them. The last is its end.
pub(super) fn sample_times(timing: Timing, fps: f64, limit: usize) -> Vec<f64> {
    let seconds = (f64::from(timing.seconds) * 1000.0).round() / 1000.0;
    let fps = fps.min(limit as f64 / seconds);
    (0..(seconds * fps - 1e-3).ceil().max(1.0) as usize)
        .map(|frame| frame as f64 / fps)
        .chain([seconds])
        .collect()
}

impl Figure {
    /// Returns the quads that never change, and a figure of the rest if there are any.
    pub(super) fn analyze(
        name: String,
        times: &[f64],
        samples: &[Vec<Quad>],
        finish: Finisher,
    ) -> (Vec<Quad>, Option<Self>) {
        let (mut still, mut moving, mut switched) = (Vec::new(), Vec::new(), vec![Vec::new(); samples.len()]);
        if samples.iter().all(|sample| sample.len() == samples[0].len()) {
            for (index, first) in samples[0].iter().enumerate() {
                let track = || samples.iter().map(|sample| &sample[index]);
                if !track().all(|quad| looks_alike(quad, first)) {
                    switched.iter_mut().zip(track()).for_each(|(frame, quad)| frame.push(quad.clone()));
                } else if track().all(|quad| quad.corners == first.corners) {
                    still.push(first.clone());
                } else {
                    moving.push(index);
                }
            }
        } else {
            let hashes = samples
                .iter()
                .map(|sample| sample.iter().map(|quad| hash_quads([quad])).collect::<IndexSet<_>>());
            let lasting = hashes.reduce(|a, b| &a & &b).unwrap_or_default();
            for (frame, sample) in switched.iter_mut().zip(samples) {
                (still, *frame) =
                    sample.iter().cloned().partition(|quad| lasting.contains(&hash_quads([quad])));
            }
        }
        let mut limbs = moving_limbs(moving, times, samples, finish);
        limbs.extend(switched_limbs(switched, times, finish));
        (still, Self::of_limbs(name, limbs))
    }

    /// Groups of quads that each show for one span of a period. All times are in seconds.
    pub(super) fn of_spans(
        name: String,
        spans: impl Iterator<Item = (Range<f64>, Vec<Quad>)>,
        period: f64,
    ) -> Option<Self> {
        let limb = |(span, quads): (Range<f64>, _)| {
            let mut times = vec![0.0, span.start, span.end, period];
            times.dedup();
            let values = times
                .iter()
                .map(|time| {
                    Vec4::splat((span.contains(time) || *time == period && span.end == period).into())
                })
                .collect();
            let clips = (span != (0.0..period)).then(|| Clip::new(Property::Shown, &times, values));
            Limb { quads, pivot: Vec3::ZERO, targets: Vec::new(), clips: clips.into_iter().collect() }
        };
        Self::of_limbs(name, spans.map(limb).collect())
    }

    /// Still quads, and the limbs of another figure, with `pivot` as their origin.
    pub(super) fn about(
        pivot: Vec3,
        name: &Id,
        mut quads: Vec<Quad>,
        moving: Option<&Self>,
    ) -> Option<Arc<Self>> {
        quads.iter_mut().for_each(|quad| quad.corners = quad.corners.map(|corner| corner - pivot));
        let body = Limb { quads, pivot: Vec3::ZERO, targets: Vec::new(), clips: Vec::new() };
        let clip = |clip: &Arc<Clip>| {
            let shift = if clip.property == Property::Translation { pivot.extend(0.0) } else { Vec4::ZERO };
            let keys = clip.keys.iter().map(|&(time, value)| (time, value - shift)).collect();
            Arc::new(Clip { property: clip.property, keys })
        };
        let limb = |limb: &Limb| Limb {
            pivot: limb.pivot - pivot,
            clips: limb.clips.iter().map(clip).collect(),
            ..limb.clone()
        };
        let limbs = moving.into_iter().flat_map(|figure| &figure.limbs).map(limb);
        Self::of_limbs(name.to_string(), std::iter::once(body).chain(limbs).collect()).map(Arc::new)
    }

    fn of_limbs(name: String, mut limbs: Vec<Limb>) -> Option<Self> {
        limbs.retain(|limb| !limb.quads.is_empty());
        let mut hasher = Xxh3Default::new();
        limbs.iter().for_each(|limb| limb.hash(&mut hasher));
        name.hash(&mut hasher);
        (!limbs.is_empty()).then(|| Self { name, look: hasher.finish(), limbs })
    }

    /// How many quads its meshes have.
    pub(super) fn len(&self) -> usize {
        self.limbs.iter().map(|limb| limb.quads.len()).sum()
    }

    pub(super) fn biome(&self) -> Option<BiomeColor> {
        self.limbs.iter().flat_map(|limb| &limb.quads).find_map(|quad| quad.tint.biome)
    }
}

fn moving_limbs(
    mut indices: Vec<usize>,
    times: &[f64],
    samples: &[Vec<Quad>],
    finish: Finisher,
) -> Vec<Limb> {
    let track = |index: usize| samples.iter().map(move |sample| sample[index].corners);
    // The largest face gives the most exact fit.
    indices.sort_by(|&a, &b| {
        samples[0][b].area_vector().length().total_cmp(&samples[0][a].area_vector().length())
    });
    let (mut rigid, mut bending) = (Vec::<(Motion, Vec<usize>)>::new(), Vec::new());
    for &index in &indices {
        if let Some((_, members)) = rigid.iter_mut().find(|(motion, _)| motion.carries(track(index))) {
            members.push(index);
        } else if let Some(motion) = Motion::fit(track(index)) {
            rigid.push((motion, vec![index]));
        } else {
            bending.push(index);
        }
        if rigid.len() > MAX_RIGID_LIMBS {
            (rigid, bending) = (Vec::new(), indices.clone());
            break;
        }
    }
    let in_order = |members: &mut Vec<usize>, sample: &[Quad]| {
        members.sort_unstable();
        members.iter().map(|&index| sample[index].clone()).collect::<Vec<_>>()
    };
    let poses: Vec<_> = samples.iter().map(|sample| in_order(&mut bending, sample)).collect();
    let limbs = rigid
        .into_iter()
        .map(|(motion, mut members)| rigid_limb(finish(in_order(&mut members, &samples[0])), &motion, times));
    limbs.chain([morph_limb(poses, times, finish)]).collect()
}

fn rigid_limb(mut quads: Vec<Quad>, motion: &Motion, times: &[f64]) -> Limb {
    let corners = || quads.iter().flat_map(|quad| quad.corners);
    let pivot = motion.pivot(corners().sum::<Vec3>() / corners().count().max(1) as f32);
    quads.iter_mut().for_each(|quad| quad.corners = quad.corners.map(|corner| corner - pivot));
    let clips = motion
        .about(pivot)
        .into_iter()
        .filter(|(_, values)| values.iter().any(|value| !value.abs_diff_eq(values[0], 2e-5)));
    Limb {
        quads,
        pivot,
        targets: Vec::new(),
        clips: clips.map(|(property, values)| Clip::new(property, times, values)).collect(),
    }
}

fn morph_limb(mut poses: Vec<Vec<Quad>>, times: &[f64], finish: Finisher) -> Limb {
    // Faces can be parted only if they are parted alike in every pose.
    let parted: Vec<_> = poses.iter().cloned().map(finish).collect();
    if parted.iter().all(|pose| {
        pose.len() == parted[0].len() && pose.iter().zip(&parted[0]).all(|(a, b)| looks_alike(a, b))
    }) {
        poses = parted;
    }
    let stride = (poses.len() - 1).div_ceil(MAX_MORPH_TARGETS);
    let kept: Vec<_> = (0..poses.len() - 1).step_by(stride).chain([poses.len() - 1]).collect();
    let mut distinct = IndexMap::new();
    let numbers = kept
        .iter()
        .map(|&sample| Vec4::splat(distinct.insert_full(hash_quads(&poses[sample]), sample).0 as f32))
        .collect();
    let shifts = |&sample: &usize| {
        poses[sample]
            .iter()
            .zip(&poses[0])
            .map(|(moved, base)| std::array::from_fn(|corner| moved.corners[corner] - base.corners[corner]))
            .collect()
    };
    let targets: Vec<_> = distinct.values().skip(1).map(shifts).collect();
    let clip = Clip::new(
        Property::Morph(targets.len()),
        &kept.iter().map(|&sample| times[sample]).collect::<Vec<_>>(),
        numbers,
    );
    Limb {
        clips: (!targets.is_empty()).then_some(clip).into_iter().collect(),
        quads: poses.swap_remove(0),
        pivot: Vec3::ZERO,
        targets,
    }
}

/// A limb for each distinct frame. The last sample is the start of the next period, so it has none.
fn switched_limbs(mut frames: Vec<Vec<Quad>>, times: &[f64], finish: Finisher) -> Vec<Limb> {
    frames.pop();
    let mut distinct = IndexMap::new();
    let shown: Vec<_> =
        frames.into_iter().map(|quads| distinct.insert_full(hash_quads(&quads), quads).0).collect();
    let limb = |(number, quads)| {
        let values =
            shown.iter().chain(&shown[..1]).map(|&frame| Vec4::splat((frame == number).into())).collect();
        Limb {
            quads: finish(quads),
            pivot: Vec3::ZERO,
            targets: Vec::new(),
            clips: vec![Clip::new(Property::Shown, times, values)],
        }
    };
    distinct.into_values().enumerate().map(limb).collect()
}

impl Clip {
    fn new(property: Property, times: &[f64], values: Vec<Vec4>) -> Arc<Self> {
        Arc::new(Self { property, keys: times.iter().copied().zip(values).collect() })
    }

    pub(crate) fn period(&self) -> f64 {
        self.keys.last().map_or(0.0, |(time, _)| *time)
    }
}

impl Hash for Clip {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.property.hash(state);
        self.keys
            .iter()
            .for_each(|(time, value)| (time.to_bits(), value.to_array().map(f32::to_bits)).hash(state));
    }
}

impl Hash for Limb {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (hash_quads(&self.quads), self.pivot.to_array().map(f32::to_bits), &self.clips).hash(state);
        self.targets
            .iter()
            .flatten()
            .flatten()
            .for_each(|shift| shift.to_array().map(f32::to_bits).hash(state));
    }
}

impl Limb {
    /// Whether it stays at its figure's origin, and so needs no node.
    pub(crate) fn is_fixed(&self) -> bool {
        self.clips.is_empty() && self.pivot == Vec3::ZERO
    }

    /// The limb's primitives as `instance` colours them, each with its vertices' morph targets.
    pub(crate) fn primitives(&self, instance: &Instance) -> Vec<(Primitive, Vec<Vec<Vec3>>)> {
        let biome_color = |quad: &Quad| quad.tint.biome.map(|_| instance.biome_color);
        let mut members = std::collections::BTreeMap::<_, Vec<usize>>::new();
        for (index, quad) in self.quads.iter().enumerate() {
            members
                .entry(Surface::new(
                    quad.material.clone(),
                    quad.tint.color,
                    biome_color(quad),
                    instance.bakes_tints,
                ))
                .or_default()
                .push(index);
        }
        let primitive = |(surface, members): (Surface, Vec<usize>)| {
            let quads = members.iter().map(|&index| &self.quads[index]);
            let batch =
                Batch::of(quads.map(|quad| (Polygon::of(quad), biome_color(quad).unwrap_or(Srgb::WHITE))));
            let targets = self
                .targets
                .iter()
                .map(|target| members.iter().flat_map(|&index| target[index]).collect())
                .collect();
            (Primitive { surface, batches: vec![batch] }, targets)
        };
        members.into_iter().map(primitive).collect()
    }
}

/// Whether only their corners can differ.
fn looks_alike(a: &Quad, b: &Quad) -> bool {
    (&a.material, a.tint, a.uvs) == (&b.material, b.tint, b.uvs)
}

/// Differences too small to see are rounded away, so that a pose which comes round again is found.
pub(super) fn hash_quads<'a>(quads: impl IntoIterator<Item = &'a Quad>) -> u64 {
    let mut hasher = Xxh3Default::new();
    for quad in quads {
        (&quad.material, quad.tint.biome, quad.tint.color.0.map(f32::to_bits)).hash(&mut hasher);
        (
            quad.corners.map(|corner| (corner * 1e5).round().as_i64vec3()),
            quad.uvs.map(|uv| (uv * 1e5).round().as_i64vec2()),
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}
