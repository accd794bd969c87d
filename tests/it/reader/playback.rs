//! Playing a glTF file's animation.

use glam::Quat;
use serde_json::{Value as Json, json};

use super::Mesh;
use super::gltf::{Gltf, items, number};

impl Gltf {
    /// The length of the animation, which every sampler must fill.
    pub fn seconds(&self) -> f32 {
        let samplers = items(&self.animation()["samplers"]);
        let end = |sampler: &Json| *self.accessor(&sampler["input"]).numbers.last().unwrap();
        assert!(
            samplers
                .iter()
                .all(|sampler| (end(sampler) - end(&samplers[0])).abs() < 1e-4)
        );
        end(&samplers[0])
    }

    /// What shows at a time within the animation.
    pub fn at(&self, seconds: f32) -> Mesh {
        let (mut posed, animation) = (self.clone(), self.animation());
        for channel in items(&animation["channels"]) {
            let (target, path) = (
                &channel["target"],
                channel["target"]["path"].as_str().unwrap(),
            );
            let pointer = target["extensions"]["KHR_animation_pointer"]["pointer"].as_str();
            let pointer = pointer.map_or(format!("/nodes/{}/{path}", target["node"]), String::from);
            let (owner, key) = pointer.rsplit_once('/').unwrap();
            let sampler = &animation["samplers"][number(&channel["sampler"])];
            posed.json.pointer_mut(owner).unwrap()[key] =
                json!(self.sample(sampler, path, seconds));
        }
        Mesh {
            quads: posed.quads(),
            json: posed.json,
        }
    }

    /// The distinct `path INTERPOLATION` of the channels, sorted.
    pub fn kinds_of_track(&self) -> Vec<String> {
        let animation = self.animation();
        let kind = |channel: &Json| {
            let interpolation =
                &animation["samplers"][number(&channel["sampler"])]["interpolation"];
            format!("{} {interpolation}", channel["target"]["path"]).replace('"', "")
        };
        std::collections::BTreeSet::from_iter(items(&animation["channels"]).iter().map(kind))
            .into_iter()
            .collect()
    }

    fn animation(&self) -> &Json {
        assert_eq!(
            items(&self.json["animations"]).len(),
            1,
            "readers play only one animation"
        );
        &self.json["animations"][0]
    }

    fn sample(&self, sampler: &Json, path: &str, seconds: f32) -> Vec<f32> {
        let [times, values] = ["input", "output"].map(|key| self.accessor(&sampler[key]).numbers);
        let values: Vec<_> = values.chunks(values.len() / times.len()).collect();
        let key = times.partition_point(|&time| time <= seconds) - 1;
        if sampler["interpolation"] == "STEP" || key + 1 == times.len() {
            return values[key].into();
        }
        let (from, to) = (values[key], values[key + 1]);
        let share = (seconds - times[key]) / (times[key + 1] - times[key]);
        if path == "rotation" {
            return Quat::from_slice(from)
                .slerp(Quat::from_slice(to), share)
                .to_array()
                .into();
        }
        from.iter()
            .zip(to)
            .map(|(from, to)| from + share * (to - from))
            .collect()
    }
}
