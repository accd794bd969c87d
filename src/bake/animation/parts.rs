//! Sorting the quads of an animation's samples by the cheapest way of playing each.
//!
//! What never changes stays in the tile. Faces that move as one become a node with a transform,
//! faces that bend get morph targets, and faces that change in any other way are switched on and
//! off.

use glam::{Vec3, Vec4};
use indexmap::{IndexMap, IndexSet};

use super::rigid::RigidMotion;
use crate::bake::baker::ModelBaker;
use crate::bake::node_model::shift_quads;
use crate::bake::{AnimatedProperty, ModelPart, PropertyKeyframes, hash_quads};
use crate::diagnostics::Warnings;
use crate::model::Quad;

/// More separate rigid motions than this are cheaper as one morph.
const MAX_RIGID_PARTS: usize = 32;
/// WebGL 2 is only sure to take this many.
const MAX_MORPH_TARGETS: usize = 255;
/// A property that changes by less than this needs no clip.
const LEAST_CHANGE: f32 = 2e-5;

pub(super) struct MovingPartFinder<'a> {
    pub(super) baker: ModelBaker<'a>,
    /// In seconds, one for each sample.
    pub(super) times: &'a [f64],
    pub(super) samples: &'a [Vec<Quad>],
    pub(super) warnings: &'a mut Warnings,
}

/// The quads of the samples, by how they change.
struct QuadsByChange {
    still: Vec<Quad>,
    /// The indices, in every sample, of those of which only the corners change.
    moving: Vec<usize>,
    /// The rest of each sample.
    switched: Vec<Vec<Quad>>,
}

/// Quads that one motion carries, by their indices.
struct RigidGroup {
    motion: RigidMotion,
    quads: Vec<usize>,
}

impl MovingPartFinder<'_> {
    pub(super) fn still_quads_and_parts(&mut self) -> (Vec<Quad>, Vec<ModelPart>) {
        let has_equal_counts = self
            .samples
            .iter()
            .all(|sample| sample.len() == self.samples[0].len());
        let sorted = if has_equal_counts {
            self.compare_by_index()
        } else {
            self.compare_by_content()
        };
        let (groups, bending) = self.group_by_motion(sorted.moving);
        let mut parts: Vec<_> = groups
            .into_iter()
            .map(|group| self.rigid_part(group))
            .collect();
        parts.push(self.morph_part(bending));
        parts.extend(self.switched_parts(sorted.switched));
        (sorted.still, parts)
    }

    fn compare_by_index(&self) -> QuadsByChange {
        let mut sorted = QuadsByChange::new(self.samples.len());
        for (index, first) in self.samples[0].iter().enumerate() {
            let over_time = || self.samples.iter().map(|sample| &sample[index]);
            if !over_time().all(|quad| differ_only_in_corners(quad, first)) {
                for (frame, quad) in sorted.switched.iter_mut().zip(over_time()) {
                    frame.push(quad.clone());
                }
            } else if over_time().all(|quad| quad.corners == first.corners) {
                sorted.still.push(first.clone());
            } else {
                sorted.moving.push(index);
            }
        }
        sorted
    }

    /// Where quads come and go, none can be followed from sample to sample.
    fn compare_by_content(&self) -> QuadsByChange {
        let hash = |quad: &Quad| hash_quads([quad]);
        let hashes = self
            .samples
            .iter()
            .map(|sample| sample.iter().map(hash).collect::<IndexSet<_>>());
        let in_every_sample = hashes.reduce(|a, b| &a & &b).unwrap_or_default();
        let is_still = |quad: &Quad| in_every_sample.contains(&hash(quad));
        let mut sorted = QuadsByChange::new(self.samples.len());
        for (frame, sample) in sorted.switched.iter_mut().zip(self.samples) {
            (sorted.still, *frame) = sample.iter().cloned().partition(is_still);
        }
        sorted
    }

    /// Returns the rigid groups, and the quads that bend.
    fn group_by_motion(&self, mut moving: Vec<usize>) -> (Vec<RigidGroup>, Vec<usize>) {
        // The largest face gives the most exact fit.
        let area = |index: usize| self.samples[0][index].area_vector().length();
        moving.sort_by(|&a, &b| area(b).total_cmp(&area(a)));
        let mut groups = Vec::<RigidGroup>::new();
        let mut bending = Vec::new();
        for &index in &moving {
            let path: Vec<_> = self
                .samples
                .iter()
                .map(|sample| sample[index].corners)
                .collect();
            if let Some(group) = groups.iter_mut().find(|group| group.motion.carries(&path)) {
                group.quads.push(index);
            } else if let Some(motion) = RigidMotion::fit(&path) {
                groups.push(RigidGroup {
                    motion,
                    quads: vec![index],
                });
            } else {
                bending.push(index);
            }
            if groups.len() > MAX_RIGID_PARTS {
                return (Vec::new(), moving);
            }
        }
        (groups, bending)
    }

    fn rigid_part(&mut self, mut group: RigidGroup) -> ModelPart {
        group.quads.sort_unstable();
        let mut quads = self.separate(select(&self.samples[0], &group.quads));
        let corners = quads.iter().flat_map(|quad| quad.corners);
        let center = corners.sum::<Vec3>() / (4 * quads.len()).max(1) as f32;
        let pivot = group.motion.pivot(center);
        shift_quads(&mut quads, -pivot);

        let mut part = ModelPart {
            quads,
            pivot,
            ..ModelPart::default()
        };
        for (property, values) in group.motion.about(pivot) {
            if values
                .iter()
                .any(|value| !value.abs_diff_eq(values[0], LEAST_CHANGE))
            {
                part.clips
                    .push(PropertyKeyframes::new(property, self.times, values));
            }
        }
        part
    }

    fn morph_part(&mut self, mut bending: Vec<usize>) -> ModelPart {
        bending.sort_unstable();
        let mut poses = self.separate_alike(
            self.samples
                .iter()
                .map(|sample| select(sample, &bending))
                .collect(),
        );
        let last = poses.len() - 1;
        let kept_samples = (0..last)
            .step_by(last.div_ceil(MAX_MORPH_TARGETS))
            .chain([last]);

        // The first distinct pose is the base, and each other is a target.
        let mut distinct = IndexMap::new();
        let (mut times, mut numbers) = (Vec::new(), Vec::new());
        for sample in kept_samples {
            let (number, _) = distinct.insert_full(hash_quads(&poses[sample]), sample);
            times.push(self.times[sample]);
            numbers.push(Vec4::splat(number as f32));
        }
        let targets = distinct
            .values()
            .skip(1)
            .map(|&sample| corner_shifts(&poses[0], &poses[sample]));

        let mut part = ModelPart {
            morph_targets: targets.collect(),
            ..ModelPart::default()
        };
        part.quads = poses.swap_remove(0);
        if !part.morph_targets.is_empty() {
            let property = AnimatedProperty::Morph(part.morph_targets.len());
            part.clips
                .push(PropertyKeyframes::new(property, &times, numbers));
        }
        part
    }

    /// A part for each distinct frame.
    fn switched_parts(&mut self, mut frames: Vec<Vec<Quad>>) -> Vec<ModelPart> {
        // The last sample is the start of the next period.
        frames.pop();
        let mut distinct = IndexMap::new();
        let mut sequence = Vec::new();
        for quads in frames {
            let (number, _) = distinct.insert_full(hash_quads(&quads), quads);
            sequence.push(number);
        }
        sequence.push(sequence[0]);

        let mut parts = Vec::new();
        for (number, quads) in distinct.into_values().enumerate() {
            let clip =
                PropertyKeyframes::shown(self.times, sequence.iter().map(|&shown| shown == number));
            parts.push(ModelPart {
                quads: self.separate(quads),
                clips: vec![clip],
                ..ModelPart::default()
            });
        }
        parts
    }

    fn separate(&mut self, quads: Vec<Quad>) -> Vec<Quad> {
        self.baker.separate_coincident(quads, self.warnings)
    }

    /// Coincident faces can be separated only if that gives the same faces in every pose.
    fn separate_alike(&mut self, poses: Vec<Vec<Quad>>) -> Vec<Vec<Quad>> {
        let separated: Vec<_> = poses
            .iter()
            .map(|pose| self.separate(pose.clone()))
            .collect();
        let first = &separated[0];
        let is_like_first = |pose: &Vec<Quad>| {
            pose.len() == first.len()
                && pose
                    .iter()
                    .zip(first)
                    .all(|(a, b)| differ_only_in_corners(a, b))
        };
        if separated.iter().all(is_like_first) {
            separated
        } else {
            poses
        }
    }
}

impl QuadsByChange {
    fn new(sample_count: usize) -> Self {
        Self {
            still: Vec::new(),
            moving: Vec::new(),
            switched: vec![Vec::new(); sample_count],
        }
    }
}

fn select(quads: &[Quad], indices: &[usize]) -> Vec<Quad> {
    indices.iter().map(|&index| quads[index].clone()).collect()
}

fn corner_shifts(from: &[Quad], to: &[Quad]) -> Vec<[Vec3; 4]> {
    let shifts = |(from, to): (&Quad, &Quad)| {
        std::array::from_fn(|corner| to.corners[corner] - from.corners[corner])
    };
    from.iter().zip(to).map(shifts).collect()
}

fn differ_only_in_corners(a: &Quad, b: &Quad) -> bool {
    a.material == b.material && a.tint == b.tint && a.uvs == b.uvs
}
