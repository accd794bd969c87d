//! The embedded pack for More Red, on stand-ins for the mod's own files.

mod spans;
mod tints;
mod wires;

use serde_json::{Value as Json, json};

use crate::fixture::Pack;
use crate::fixture::image::{self, WHITE};
use crate::reader::{Mesh, Quad};
use crate::sandbox::Sandbox;

/// In the order in which the mod saves them.
const SIDES: [(&str, [i32; 3]); 6] = [
    ("down", [0, -1, 0]),
    ("up", [0, 1, 0]),
    ("north", [0, 0, -1]),
    ("south", [0, 0, 1]),
    ("west", [-1, 0, 0]),
    ("east", [1, 0, 0]),
];

/// The two sides of each edge, from tint index 7.
const EDGES: [[usize; 2]; 12] = [
    [0, 2],
    [0, 3],
    [0, 4],
    [0, 5],
    [1, 2],
    [1, 3],
    [1, 4],
    [1, 5],
    [2, 4],
    [2, 5],
    [3, 4],
    [3, 5],
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Era {
    Classic,
    Modern,
}

impl Era {
    const BOTH: [Self; 2] = [Self::Classic, Self::Modern];

    fn pick<T>(self, classic: T, modern: T) -> T {
        if self == Self::Classic {
            classic
        } else {
            modern
        }
    }

    /// The start of the mod's jar. The name of the cable's texture is what tells its era.
    fn jar(self) -> Pack {
        let cable = self.pick("white_network_cable", "white_cable");
        ["morered:block/white", &format!("morered:block/{cable}")]
            .into_iter()
            .fold(Pack::new(), |pack, id| {
                pack.texture(id, image::solid(WHITE))
            })
    }

    fn rotate_tints(self, mut model: Json) -> Json {
        if self == Self::Modern {
            model = json!({ "model": model });
        }
        model["loader"] = "morered:rotate_tints".into();
        model
    }

    /// A red alloy wire with its block entity. With no `properties` it is on no side, as a save
    /// would say.
    fn wire(self, pos: [i32; 3], properties: &str, power: &[i32]) -> Json {
        let on_no_side = SIDES.map(|(side, _)| format!("{side}=false")).join(",");
        let properties = if properties.is_empty() {
            &on_no_side
        } else {
            properties
        };
        let mut wire = block(pos, &format!("red_alloy_wire[{properties}]"));
        wire["data"] =
            json!({ "id": self.pick("morered:wire", "morered:powered_wire"), "power": power });
        wire
    }
}

/// An entry of a list. A name with no namespace is the mod's.
fn block(pos: [i32; 3], state: &str) -> Json {
    json!({ "pos": pos, "block": if state.contains(':') { state.into() } else { format!("morered:{state}") } })
}

/// The place of one of many cases, with room for its neighbours.
fn place(case: usize) -> [i32; 3] {
    [case % 4, case / 16, case / 4 % 4].map(|step| 4 * step as i32 + 1)
}

fn beside(pos: [i32; 3], side: usize) -> [i32; 3] {
    std::array::from_fn(|axis| pos[axis] + SIDES[side].1[axis])
}

/// A wire's saved power, with all sides but one unpowered.
fn power_on(side: usize, power: i32) -> [i32; 6] {
    std::array::from_fn(|index| if index == side { power } else { 0 })
}

fn export(jar: Pack, list: impl IntoIterator<Item = Json>, flags: &str) -> Mesh {
    let line = format!("--assets none -p mod.jar {flags}");
    Sandbox::with("mod.jar", jar)
        .export_list(Json::from_iter(list), &line)
        .clean()
}

/// The list, exported once for each way in which a file can carry a tint.
fn exports(jar: Pack, list: impl IntoIterator<Item = Json>) -> [Mesh; 3] {
    let list = Vec::from_iter(list);
    ["--tints vertex", "--tints texture", "-o out.obj"]
        .map(|flags| export(jar.clone(), list.clone(), flags))
}

/// The colour that a face with a white texture ends up with.
fn color(quad: &Quad) -> String {
    match quad.middle_texel() {
        WHITE => quad.tint().to_uppercase(),
        [red, green, blue, _] => {
            assert_eq!(quad.tint(), "#ffffff", "tinted twice");
            format!("#{red:02X}{green:02X}{blue:02X}")
        }
    }
}
