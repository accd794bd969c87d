//! Parting a model's faces that lie in one plane, which flicker in a rasteriser and come out black
//! in a path tracer.

use glam::{IVec3, Vec2, Vec3};
use indexmap::IndexMap;

use crate::game::Direction;
use crate::model::Quad;
use crate::texture::Opacity;

/// How far apart faces are put, in blocks.
pub(super) const GAP: f32 = 0.001;
/// How far a face moves into its cell when it would touch a neighbour's. Liquids move half as far.
pub(super) const INSET: f32 = 2.0 * GAP;
/// Faces nearer than this count as being in one plane.
const NEAR: f32 = 0.9 * GAP;

/// Comparing every pair of more quads than this would take too long, so they stay as they are.
const MAX_HUDDLE: usize = 1024;

/// A quad among those of a whole model.
#[derive(Clone)]
pub(super) struct Member {
    pub(super) quad: Quad,
    /// The model's part, and the part's option. Two options of one part never show together.
    pub(super) origin: (usize, usize),
    /// How far the quad is to be moved along its normal.
    pub(super) lift: f32,
    /// Whether it is one of the two copies that a double-sided overlay became.
    pub(super) is_doubled: bool,
}

impl Member {
    pub(super) fn new(quad: Quad, origin: (usize, usize)) -> Self {
        Self { quad, origin, lift: 0.0, is_doubled: false }
    }

    pub(super) fn lifted(self) -> Quad {
        let Self { mut quad, lift, .. } = self;
        if lift > 0.0 {
            let shift = quad.area_vector().normalize() * lift;
            quad.corners = quad.corners.map(|corner| corner + shift);
            // Viewers do not sort blended layers that lie this close, but they do test depth for cut-outs.
            if quad.material.forced_opacity.is_none() && quad.material.texture.has_only_soft_edges() {
                quad.material.forced_opacity = Some(Opacity::Cutout);
            }
        }
        quad
    }
}

/// A block that reaches into the next cell may end on a face of the block there, as a pitcher crop
/// does on farmland. So its ends are drawn back a little, into the boxes that they close.
pub(super) fn draw_back(quads: Vec<&mut Quad>) {
    // The side of the cell that a quad is beyond, by how many pixels, and whether it looks outwards.
    let plane =
        |quad: &Quad| {
            let facing = Direction::nearest(quad.area_vector());
            [facing, facing.opposite()].into_iter().find_map(|side| {
                let pixels = quad.corners.map(|corner| 16.0 * ((corner - 0.5).dot(side.normal()) - 0.5));
                let whole = pixels[0].round();
                ((1.0..=16.0).contains(&whole) && pixels.iter().all(|at| (at - whole).abs() < 1e-3))
                    .then_some((side, whole as usize, side == facing && !quad.material.double_sided))
            })
        };
    let planes: Vec<_> = quads.iter().map(|quad| plane(quad)).collect();
    // The two sides of a sheet must stay together.
    let mut has_back = [[false; 17]; 6];
    for &(side, pixels, looks_out) in planes.iter().flatten() {
        has_back[side as usize][pixels] |= !looks_out;
    }
    for (quad, plane) in quads.into_iter().zip(planes) {
        if let Some((side, ..)) = plane.filter(|&(side, pixels, _)| !has_back[side as usize][pixels]) {
            quad.corners = quad.corners.map(|corner| corner - side.normal() * 2.0 * GAP);
        }
    }
}

/// Folds back-to-back pairs into one double-sided face, and lifts the later of any others.
pub(super) fn part(members: Vec<Member>) -> Vec<Member> {
    let mut parallel = IndexMap::<IVec3, (Vec3, Vec<Flat>), rustc_hash::FxBuildHasher>::default();
    for (order, member) in members.into_iter().enumerate() {
        let normal = member.quad.area_vector().normalize();
        let rounded = (normal * 1000.0).round().as_ivec3();
        let key = if rounded.to_array() > [0; 3] { rounded } else { -rounded };
        let (normal, flats) = parallel.entry(key).or_insert((normal, Vec::new()));
        flats.push(Flat::new(member, order, *normal));
    }
    let mut parted = Vec::new();
    for mut flats in parallel.into_values().flat_map(|(_, flats)| huddles(flats)) {
        if flats.len() > MAX_HUDDLE {
            parted.extend(flats);
            continue;
        }
        fold_pairs(&mut flats);
        split_overlays(&mut flats);
        stack(&mut flats, 1.0);
        stack(&mut flats, -1.0);
        parted.extend(flats);
    }
    parted.sort_by_key(|flat| flat.order);
    parted.into_iter().map(|flat| flat.member).collect()
}

/// Splits parallel quads into groups that cannot affect each other, each in the model's order.
fn huddles(flats: Vec<Flat>) -> Vec<Vec<Flat>> {
    type Span = fn(&Flat) -> (f32, f32);
    let spans: [Span; 3] = [
        |flat| (flat.depth, flat.depth + 32.0 * GAP),
        |flat| (flat.min.y, flat.max.y - 1e-5),
        |flat| (flat.min.x, flat.max.x - 1e-5),
    ];
    let split = |mut flats: Vec<Flat>, span: Span| {
        flats.sort_by(|a, b| span(a).0.total_cmp(&span(b).0));
        let (mut groups, mut reach) = (Vec::<Vec<Flat>>::new(), f32::MIN);
        for flat in flats {
            let (start, end) = span(&flat);
            match groups.last_mut() {
                Some(group) if start < reach => group.push(flat),
                _ => groups.push(vec![flat]),
            }
            reach = reach.max(end);
        }
        groups
    };
    let rounds = spans.into_iter().chain([spans[1]]);
    let mut groups = rounds
        .fold(vec![flats], |groups, span| groups.into_iter().flat_map(|group| split(group, span)).collect());
    groups.iter_mut().for_each(|group| group.sort_by_key(|flat| flat.order));
    groups
}

/// A quad in the coordinates of the quads parallel to it.
#[derive(Clone)]
struct Flat {
    member: Member,
    order: usize,
    /// 1 if it faces along their shared normal, and −1 if against.
    facing: f32,
    depth: f32,
    area: f32,
    outline: [Vec2; 4],
    min: Vec2,
    max: Vec2,
}

impl Flat {
    fn new(member: Member, order: usize, normal: Vec3) -> Self {
        let (across, along) = normal.any_orthonormal_pair();
        let (corners, area) = (member.quad.corners, member.quad.area_vector().dot(normal));
        let outline = corners.map(|corner| Vec2::new(corner.dot(across), corner.dot(along)));
        let (min, max) = outline
            .iter()
            .fold((outline[0], outline[0]), |(min, max), &point| (min.min(point), max.max(point)));
        Self {
            member,
            order,
            facing: area.signum(),
            depth: corners[0].dot(normal),
            area: area.abs(),
            outline,
            min,
            max,
        }
    }

    fn is_double_sided(&self) -> bool {
        self.member.quad.material.double_sided
    }

    fn is_level_with(&self, other: &Self) -> bool {
        (self.depth - other.depth).abs() < NEAR
    }

    /// Whether the two can show together, and share some area as seen along their normal.
    fn overlaps(&self, other: &Self) -> bool {
        const MARGIN: f32 = 1e-5;
        let (own, theirs) = (self.member.origin, other.member.origin);
        if (own.0 == theirs.0 && own.1 != theirs.1)
            || (self.max.min(other.max) - self.min.max(other.min)).min_element() < MARGIN
        {
            return false;
        }
        let separates = |axis: Vec2| {
            let span = |outline: &[Vec2; 4]| {
                outline
                    .iter()
                    .map(|point| point.dot(axis))
                    .fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)))
            };
            let (a, b) = (span(&self.outline), span(&other.outline));
            a.1.min(b.1) - a.0.max(b.0) < MARGIN
        };
        let edges = [self.outline, other.outline]
            .into_iter()
            .flat_map(|outline| (0..4).map(move |corner| outline[(corner + 1) % 4] - outline[corner]));
        !edges.filter_map(|edge| edge.perp().try_normalize()).any(separates)
    }

    /// Whether `back` is this quad's other side. A mirrored picture counts if it has holes, as
    /// through them a path tracer would show both pictures at once.
    fn is_front_of(&self, back: &Self) -> bool {
        let (a, b) = (&self.member.quad, &back.member.quad);
        if self.facing == back.facing || !self.is_level_with(back) || self.member.origin != back.member.origin
        {
            return false;
        }
        let twin =
            |corner: usize| (0..4).find(|&other| a.corners[corner].abs_diff_eq(b.corners[other], NEAR));
        let same_uv = |own: usize, theirs: usize| a.uvs[own].abs_diff_eq(b.uvs[theirs], 1e-4);
        let matches = || (0..4).all(|corner| twin(corner).is_some_and(|other| same_uv(corner, other)));
        let mirrors =
            || (0..4).all(|corner| twin(corner).is_some() && (0..4).any(|other| same_uv(corner, other)));
        (&a.material, a.tint) == (&b.material, b.tint)
            && (matches() || mirrors() && a.opacity() != Opacity::Opaque)
    }
}

fn fold_pairs(flats: &mut Vec<Flat>) {
    let mut front = 0;
    while front < flats.len() {
        if let Some(back) = (front + 1..flats.len()).find(|&back| flats[front].is_front_of(&flats[back])) {
            let (back, quad) = (flats.remove(back).member.quad, &mut flats[front].member.quad);
            quad.material.double_sided = true;
            quad.cull = quad.cull.filter(|_| back.cull.is_some());
        }
        front += 1;
    }
}

/// A double-sided quad that lies on an earlier one must be on top from both sides, so it becomes two.
fn split_overlays(flats: &mut Vec<Flat>) {
    for index in 0..flats.len() {
        let (earlier, flat) = (&flats[..index], &flats[index]);
        if flat.is_double_sided()
            && earlier.iter().any(|other| flat.is_level_with(other) && flat.overlaps(other))
        {
            flats[index].member.quad.material.double_sided = false;
            flats[index].member.is_doubled = true;
            let mut back = flats[index].clone();
            (back.member.quad, back.facing) = (back.member.quad.reversed(), -back.facing);
            flats.push(back);
        }
    }
}

/// Lifts each quad with this `facing` clear of those behind it, keeping their order. Of two that
/// are back to back, the smaller moves.
fn stack(flats: &mut [Flat], facing: f32) {
    let height = |flat: &Flat| flat.depth * facing;
    flats.sort_by_key(|flat| ((height(flat) * 1e5).round() as i64, flat.order));
    for index in 0..flats.len() {
        let flat = &flats[index];
        if flat.facing != facing || flat.is_double_sided() {
            continue;
        }
        let mut clear = height(flat);
        for (position, other) in flats.iter().enumerate() {
            let is_behind = position < index && (other.facing == facing || other.is_double_sided());
            let stays = other.area > flat.area
                || other.area == flat.area && other.order < flat.order
                || other.is_double_sided();
            let is_backing = other.facing != facing && flat.is_level_with(other) && stays;
            let top = height(other) + if other.facing == facing { other.member.lift } else { 0.0 };
            if (is_behind || is_backing) && top + NEAR > clear && flat.overlaps(other) {
                clear = top + GAP;
            }
        }
        flats[index].member.lift = clear - height(flat);
    }
}

/// Moves the faces of an entity that lie in a cell's wall, such as the back of a painting, a little
/// into the entity. `offset` is where it stands in its cell. Something flat stays where it is.
pub(super) fn clear_walls(quads: &mut [Quad], offset: Vec3) {
    let corners = quads.iter().flat_map(|quad| quad.corners);
    let (min, max) = corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
    for quad in quads {
        let normal = Direction::nearest(quad.area_vector()).normal();
        let wall = (quad.corners[0] + offset).dot(normal).round();
        let is_in_wall = quad.corners.iter().all(|&at| ((at + offset).dot(normal) - wall).abs() < GAP / 4.0);
        let depth = quad.corners[0].dot(normal) - min.dot(normal).min(max.dot(normal));
        if is_in_wall && depth > 4.0 * INSET {
            quad.corners = quad.corners.map(|at| at - normal * INSET);
        }
    }
}
