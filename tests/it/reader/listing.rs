//! A mesh as text, for snapshots and failure messages.

use std::fmt::{self, Display};

use glam::Vec3;

use super::{Mesh, Quad};

const SIDES: [(&str, Vec3); 6] = [
    ("down", Vec3::NEG_Y),
    ("up", Vec3::Y),
    ("north", Vec3::NEG_Z),
    ("south", Vec3::Z),
    ("west", Vec3::NEG_X),
    ("east", Vec3::X),
];

/// The quads in sorted order, so that the order in the file does not matter.
impl Display for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries: Vec<_> = self.quads.iter().map(Quad::to_string).collect();
        entries.sort();
        entries.iter().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}

/// The facing, texture and flags, then each corner as `x,y,z (u,v)` in sixteenths, from the lowest.
impl Display for Quad {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let material = &self.material;
        let side = SIDES
            .iter()
            .find(|(_, normal)| normal.abs_diff_eq(self.normal, 1e-4));
        let facing = side.map_or_else(
            || numbers(&self.normal.to_array()),
            |(name, _)| (*name).into(),
        );
        write!(f, "{facing} {}", material.texture)?;
        let flags = [
            (material.alpha != "OPAQUE").then(|| material.alpha.to_lowercase()),
            material.double_sided.then(|| "double-sided".into()),
            (material.emission > 0.0).then(|| format!("glow={}", numbers(&[material.emission]))),
            (self.color != Vec3::ONE).then(|| self.tint()),
        ];
        flags
            .iter()
            .flatten()
            .try_for_each(|flag| write!(f, " {flag}"))?;
        let first = (0..4).min_by_key(|&index| {
            (self.corners[index] * 4096.0)
                .round()
                .as_i64vec3()
                .to_array()
        });
        write!(f, "\n ")?;
        (0..4)
            .map(|step| (first.unwrap() + step) % 4)
            .try_for_each(|index| {
                let (corner, uv) = (self.corners[index] * 16.0, self.uvs[index] * 16.0);
                write!(
                    f,
                    "  {} ({})",
                    numbers(&corner.to_array()),
                    numbers(&uv.to_array())
                )
            })
    }
}

fn numbers(values: &[f32]) -> String {
    values
        .iter()
        .map(|value| ((value * 100.0).round() / 100.0 + 0.0).to_string())
        .collect::<Vec<_>>()
        .join(",")
}
