//! The eight ways to turn and mirror a build on the ground, and what they do to a block's state.

use glam::{DVec3, IVec3};

use super::{BlockState, Direction};

/// A key of our own in the data of a painting that has been mirrored an odd number of times.
pub(crate) const MIRRORED_KEY: &str = "blockbake:mirrored";

/// From above.
const CLOCKWISE: [&str; 4] = ["north", "east", "south", "west"];
const INITIALS: [&str; 4] = ["n", "e", "s", "w"];

/// The game's names for the orientations, in the order of [`Orientation::index`].
const NAMES: [&str; Orientation::COUNT] = [
    "identity",
    "invert_x",
    "rot_90_y_neg",
    "swap_neg_xz",
    "rot_180_face_xz",
    "invert_z",
    "rot_90_y_pos",
    "swap_xz",
];

/// A mirror that swaps east and west, if there is one, and then a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Orientation {
    pub(crate) is_mirrored: bool,
    /// Clockwise from above, from 0 to 3.
    pub(crate) quarters: u8,
}

impl Orientation {
    pub(crate) const COUNT: usize = 8;

    pub(crate) fn index(self) -> usize {
        usize::from(self.quarters) * 2 + usize::from(self.is_mirrored)
    }

    pub(crate) fn turned(self, quarters: i64) -> Self {
        let added = quarters.rem_euclid(4) as u8;
        Self {
            quarters: (self.quarters + added) % 4,
            ..self
        }
    }

    /// The name of the orientation called `name` followed by this one.
    fn compose_with_named(self, name: &str) -> Option<&'static str> {
        let index = NAMES.iter().position(|known| *known == name)?;
        let first_quarters = index / 2;
        let first_is_mirrored = index % 2 == 1;
        let combined = Self {
            is_mirrored: self.is_mirrored != first_is_mirrored,
            quarters: self.apply_to_yaw(first_quarters as f64, 4.0) as u8,
        };
        Some(NAMES[combined.index()])
    }

    pub(crate) fn inverse(self) -> Self {
        // Every mirror undoes itself.
        if self.is_mirrored {
            self
        } else {
            Self::default().turned(-i64::from(self.quarters))
        }
    }

    pub(crate) fn apply_to_offset(self, mut step: IVec3) -> IVec3 {
        if self.is_mirrored {
            step.x = -step.x;
        }
        for _ in 0..self.quarters {
            step = IVec3::new(-step.z, step.y, step.x);
        }
        step
    }

    pub(crate) fn apply_to_vector(self, vector: DVec3) -> DVec3 {
        let [x, y, z] = IVec3::AXES.map(|axis| self.apply_to_offset(axis).as_dvec3());
        x * vector.x + y * vector.y + z * vector.z
    }

    pub(crate) fn apply_to_direction(self, side: Direction) -> Direction {
        Direction::nearest(self.apply_to_offset(side.step()).as_vec3())
    }

    /// An angle that runs clockwise from north or south, in units of which `full` make a circle.
    pub(crate) fn apply_to_yaw(self, angle: f64, full: f64) -> f64 {
        let angle = if self.is_mirrored { -angle } else { angle };
        let turn = f64::from(self.quarters) * full / 4.0;
        // Adding zero turns −0 into 0.
        (angle + turn).rem_euclid(full) + 0.0
    }

    /// As [`Self::apply_to_yaw`], for an angle that runs clockwise for someone looking towards
    /// `side`. It starts from north on a floor or ceiling, and from the top on a wall.
    pub(crate) fn apply_to_roll(self, angle: f64, full: f64, side: Direction) -> f64 {
        match side {
            Direction::Down => self.apply_to_yaw(angle, full),
            Direction::Up => (-self.apply_to_yaw(-angle, full)).rem_euclid(full) + 0.0,
            _ => Self {
                quarters: 0,
                ..self
            }
            .apply_to_yaw(angle, full),
        }
    }

    /// Goes by the words in the properties and not by the block, so that mods' blocks turn too.
    pub(crate) fn apply_to_state(self, state: &BlockState) -> BlockState {
        let mut turned = BlockState::new(state.name.clone());
        for (key, value) in state.properties() {
            let turned_key = self.turn_snake_case(key);
            let turned_value = self.turn_property_value(state, key, value);
            turned.set(&turned_key, &turned_value);
        }
        turned
    }

    fn turn_property_value(self, state: &BlockState, key: &str, value: &str) -> String {
        let last_word = key.rsplit([':', '_']).next().unwrap_or(key);
        let swaps_axes = self.quarters % 2 == 1;
        match (last_word, value) {
            ("axis", "x") if swaps_axes => "z".into(),
            ("axis", "z") if swaps_axes => "x".into(),
            ("rotation", _) if let Ok(number) = value.parse() => {
                match self.turn_rotation(state, key, number) {
                    Some(turned) => turned.to_string(),
                    None => value.into(),
                }
            }
            // A block that has this applies it to the sides and offsets in its data.
            ("transform", _) => self.compose_with_named(value).unwrap_or(value).into(),
            ("slope", "n" | "e" | "s" | "w" | "ne" | "nw" | "se" | "sw") => {
                let letters = value.split_inclusive(|_| true);
                self.turn_words(letters, INITIALS).concat()
            }
            _ => self.turn_snake_case(value),
        }
    }

    /// A rotation counts sixteenths about Y, or quarters about the way that the block faces.
    fn turn_rotation(self, state: &BlockState, key: &str, number: u8) -> Option<f64> {
        match state.get("facing").and_then(Direction::named) {
            None if number < 16 => Some(self.apply_to_yaw(number.into(), 16.0)),
            Some(side) if number < 4 && key == "rotation" => {
                Some(self.apply_to_roll(number.into(), 4.0, side))
            }
            _ => None,
        }
    }

    fn turn_snake_case(self, text: &str) -> String {
        self.turn_words(text.split('_'), CLOCKWISE).join("_")
    }

    /// Changes the words that are among `sides`, and `left` and `right`.
    fn turn_words<'a>(
        self,
        words: impl Iterator<Item = &'a str>,
        sides: [&'a str; 4],
    ) -> Vec<&'a str> {
        let number = |word: &str| sides.iter().position(|side| *side == word);
        let change = |word| match (word, number(word)) {
            (_, Some(side)) => sides[self.apply_to_yaw(side as f64, 4.0) as usize],
            ("left", _) if self.is_mirrored => "right",
            ("right", _) if self.is_mirrored => "left",
            _ => word,
        };
        let mut words: Vec<_> = words.map(change).collect();
        // The game spells a pair of sides in the order north, south, east, west.
        if self != Self::default() && words.iter().all(|word| number(word).is_some()) {
            words.sort_by_key(|word| number(word).map(|side| (side % 2, side)));
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Id, vanilla};
    use super::*;

    const QUARTER: Orientation = Orientation {
        is_mirrored: false,
        quarters: 1,
    };
    const MIRROR: Orientation = Orientation {
        is_mirrored: true,
        quarters: 0,
    };

    #[test]
    fn properties_turn_by_their_words() {
        let cases = [
            (QUARTER, "facing=north,hinge=left", "facing=east,hinge=left"),
            (QUARTER, "axis=x,rotation=13", "axis=z,rotation=1"),
            (QUARTER, "north=low,west=tall", "east=low,north=tall"),
            (
                QUARTER,
                "orientation=up_west,shape=north_east",
                "orientation=up_north,shape=south_east",
            ),
            (
                QUARTER,
                "demo:slope=se,shape=east_west",
                "demo:slope=sw,shape=north_south",
            ),
            (QUARTER, "facing=up,rotation=3", "facing=up,rotation=2"),
            (QUARTER, "facing=west,rotation=1", "facing=north,rotation=1"),
            (QUARTER, "transform=invert_x", "transform=swap_neg_xz"),
            (MIRROR, "transform=rot_90_y_neg", "transform=swap_xz"),
            (
                MIRROR,
                "facing=east,shape=inner_left",
                "facing=west,shape=inner_right",
            ),
            (
                MIRROR,
                "rotation=3,shape=ascending_north",
                "rotation=13,shape=ascending_north",
            ),
        ];
        for (orientation, before, compose_with_named) in cases {
            let state = |properties| BlockState::parse(&format!("a:b[{properties}]")).unwrap();
            assert_eq!(
                orientation.apply_to_state(&state(before)),
                state(compose_with_named)
            );
        }
    }

    #[test]
    fn every_value_of_the_games_stays_possible_and_comes_round_again() {
        for name in vanilla::names().map(Id::new) {
            for (key, values) in vanilla::properties(&name).unwrap() {
                for value in values {
                    let mut state = vanilla::complete(BlockState::new(name.clone()));
                    state.set(key, value);
                    let apply = |state, orientation: Orientation| {
                        vanilla::check(orientation.apply_to_state(&state)).unwrap()
                    };
                    assert_eq!([QUARTER; 4].into_iter().fold(state.clone(), apply), state);
                    assert_eq!([MIRROR; 2].into_iter().fold(state.clone(), apply), state);
                }
            }
        }
    }
}
