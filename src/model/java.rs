//! The game's JSON models: parents, texture variables, and the loaders that mods name in them.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value as Json};

use super::element::Element;
use super::item::{self, Displays, Override};
use super::job::Job;
use super::loader::TurningTints;
use super::{Models, Quad, cuboid};
use crate::diagnostics::{Code, Fault, Warning, Warnings};
use crate::game::{Direction, Id};
use crate::memo::Memo;
use crate::pack::{PackFile, Use};
use crate::texture::Opacity;

const MAX_ELEMENTS: usize = 4096;
const MAX_PARENTS: usize = 256;
/// The data version of 1.21.5. Before it, an empty list of elements was as good as none.
const EMPTY_ELEMENTS_COUNT_SINCE: i32 = 4325;

#[derive(Default)]
pub(super) struct Cache {
    files: Memo<Id, Option<Result<Arc<ModelFile>, Warning>>>,
    models: Memo<Id, Arc<JavaModel>>,
}

/// A model with its parents and variables resolved.
#[derive(Default)]
pub(super) struct JavaModel {
    pub(super) quads: Vec<Quad>,
    pub(super) displays: Displays,
    pub(super) overrides: Vec<Override>,
    /// Whether its root is `builtin/entity`.
    pub(super) is_drawn_in_code: bool,
    lineage: Lineage,
    turning_tints: Arc<TurningTints>,
    warnings: Warnings,
}

pub(super) struct TextureVariable {
    pub(super) name: String,
    pub(super) texture: Id,
    /// That of the last face to name the variable, or −1 if that face has none.
    pub(super) tint_index: Option<i64>,
}

/// What a model's file refers to.
pub(super) struct Outline {
    /// The model's id, then its parent's, and so on.
    pub(super) lineage: Vec<Id>,
    /// The textures that the file itself names.
    pub(super) own_textures: Vec<Id>,
    /// Whether it leaves the textures of all its faces for its children to set.
    pub(super) is_template: bool,
    /// Among the variables, unless the model is a template.
    pub(super) cycle: Option<Fault>,
}

impl JavaModel {
    /// The quads as a variant turns them: X by 90 takes up to north, Y takes north to east, and Z
    /// takes up to east.
    pub(super) fn turned(&self, degrees: Vec3, uv_lock: bool) -> Vec<Quad> {
        let (mut quads, rotation) = (self.quads.clone(), cuboid::rotation(-degrees));
        for quad in quads.iter_mut().filter(|_| rotation != Mat3::IDENTITY) {
            cuboid::turn(quad, rotation, uv_lock);
            quad.tint_index = quad.tint_index.map(|index| self.turning_tints.turn(index, rotation));
        }
        quads
    }

    /// The loader that the model names or inherits, and the JSON that it is given.
    pub(super) fn loader(&self) -> Option<(&Id, &Map<String, Json>)> {
        self.lineage.0.iter().find_map(|file| file.loaded_by.as_ref()).map(|(id, json)| (id, json))
    }

    pub(super) fn variables(&self) -> Vec<TextureVariable> {
        let names: indexmap::IndexSet<_> =
            self.lineage.0.iter().rev().flat_map(|file| file.textures.keys()).collect();
        let variable = |name: &String| {
            let mut faces = self.lineage.elements().iter().flat_map(|element| element.faces.values());
            let last = faces.rfind(|face| face.texture.trim_start_matches('#') == name);
            let tint_index = last.map(|face| face.tint_index().map_or(-1, i64::from));
            Some(TextureVariable {
                name: name.clone(),
                texture: self.lineage.texture(name).ok()??.id,
                tint_index,
            })
        };
        names.into_iter().filter_map(variable).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelFile {
    #[serde(skip)]
    name: String,
    parent: Option<String>,
    textures: IndexMap<String, TextureValue>,
    elements: Option<Vec<Element>>,
    display: Displays,
    overrides: Vec<Override>,
    /// An id, or an object with an `id`.
    loader: Json,
    #[serde(skip)]
    loaded_by: Option<(Id, Map<String, Json>)>,
}

/// An id or `#variable`, which from 26.1 may be wrapped as `{"sprite": …}`.
#[derive(Deserialize)]
#[serde(remote = "Self")]
struct TextureValue {
    sprite: String,
    #[serde(default, deserialize_with = "crate::json::flag")]
    force_translucent: bool,
}

impl<'de> Deserialize<'de> for TextureValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Wrapped(#[serde(with = "TextureValue")] TextureValue);

        serde_untagged::UntaggedEnumVisitor::new()
            .string(|text| Ok(Self { sprite: text.into(), force_translucent: false }))
            .map(|fields| fields.deserialize().map(|Wrapped(value)| value))
            .deserialize(deserializer)
    }
}

/// What a texture variable leads to.
struct Sprite {
    id: Id,
    force_translucent: bool,
}

/// A model's file, then its parent's, and so on.
#[derive(Default)]
struct Lineage(Vec<Arc<ModelFile>>);

impl Lineage {
    fn elements(&self) -> &[Element] {
        self.0.iter().find_map(|file| file.elements.as_deref()).unwrap_or_default()
    }

    /// Whether it ends in `builtin/<name>`, with no elements on the way.
    fn is_builtin(&self, name: &str) -> bool {
        let root = self.0.last().and_then(|file| file.parent.as_deref()).map(Id::new);
        self.elements().is_empty()
            && root.is_some_and(|root| root.path().strip_prefix("builtin/") == Some(name))
    }

    fn is_template(&self) -> bool {
        let is_unset = |variable: &str| !matches!(self.texture(variable), Ok(Some(_)));
        let mut faces = self.elements().iter().flat_map(|element| element.faces.values()).peekable();
        let has_loader = self.0.iter().any(|file| file.loaded_by.is_some());
        match faces.peek() {
            _ if has_loader => false,
            Some(_) => faces.all(|face| is_unset(&face.texture)),
            None => self.is_builtin("generated") && is_unset("layer0"),
        }
    }

    /// Follows a variable to a texture's id. `None` if some variable on the way is not set.
    fn texture(&self, variable: &str) -> Result<Option<Sprite>, Fault> {
        let mut force_translucent = false;
        let mut trail = vec![variable.trim_start_matches('#')];
        loop {
            let last = trail[trail.len() - 1];
            let Some((file, value)) = self.0.iter().find_map(|file| Some((file, file.textures.get(last)?)))
            else {
                return Ok(None);
            };
            force_translucent |= value.force_translucent;
            let Some(next) = value.sprite.strip_prefix('#') else {
                return Ok(Some(Sprite { id: Id::new(&value.sprite), force_translucent }));
            };
            if trail.len() > MAX_PARENTS {
                let message = format!("a texture variable may lead through {MAX_PARENTS} others at most");
                return Err(Fault::new(message).at(&self.0[0].name));
            }
            let is_cycle = trail.contains(&next);
            trail.push(next);
            if is_cycle {
                let message = format!("the texture variables form a cycle: #{}", trail.join(" → #"));
                return Err(Fault::new(message).at(&file.name));
            }
        }
    }
}

impl Job<'_> {
    /// The model `id`, or a placeholder cube and a warning.
    pub(super) fn java_model(&mut self, id: &Id) -> Arc<JavaModel> {
        let model = self.models.java.models.get(id, || Arc::new(self.models.resolve(id)));
        self.warnings.note_all(&model.warnings);
        model
    }
}

impl Models {
    /// The parent and the overrides in a model's own file.
    pub(super) fn models_named_by(&self, id: &Id) -> (Option<Id>, Vec<Id>) {
        let Some(Ok(file)) = self.model_file(id) else { return (None, Vec::new()) };
        (
            file.parent.as_deref().map(Id::new),
            file.overrides.iter().map(|entry| entry.model.clone()).collect(),
        )
    }

    pub(super) fn outline(&self, id: &Id) -> Result<Outline, Warning> {
        let lineage = self.lineage(id)?;
        let parents = lineage.0.iter().filter_map(|file| file.parent.as_deref()).map(Id::new);
        // The game's templates mark a variable for their children to set as `"side": "#side"`.
        let mut variables = lineage.0.iter().flat_map(|file| &file.textures);
        let marks_variables = variables.any(|(name, value)| value.sprite.strip_prefix('#') == Some(name));
        let own = &lineage.0[0].textures;
        Ok(Outline {
            lineage: [id.clone()].into_iter().chain(parents).collect(),
            own_textures: own
                .values()
                .filter(|value| !value.sprite.starts_with('#'))
                .map(|value| Id::new(&value.sprite))
                .collect(),
            cycle: own.keys().find_map(|name| lineage.texture(name).err()).filter(|_| !marks_variables),
            is_template: lineage.is_template(),
        })
    }

    fn resolve(&self, id: &Id) -> JavaModel {
        let mut model = JavaModel::default();
        let Some(lineage) = model.warnings.ok(self.lineage(id)) else {
            return JavaModel { quads: self.placeholder_cube(), ..model };
        };
        let faces = lineage.elements().iter().map(|element| element.faces.len()).sum();
        let file = self.stack.find(&id.file("assets", "models", ".json"));
        if file.is_some_and(|file| file.reserve(Use::Faces(0), Quad::memory_beyond_usual(faces)).is_err()) {
            return JavaModel { quads: self.placeholder_cube(), ..model };
        }
        let warnings = &mut model.warnings;
        model.quads = if lineage.is_builtin("generated") {
            self.sprites(&lineage, warnings)
        } else {
            self.elements(id, &lineage, warnings)
        };
        model.displays =
            lineage.0.iter().fold(Displays::default(), |displays, file| displays.inherit(&file.display));
        (model.overrides, model.is_drawn_in_code) =
            (lineage.0[0].overrides.clone(), lineage.is_builtin("entity"));
        model.lineage = lineage;
        let loader =
            model.loader().map(|(id, _)| id.clone()).and_then(|id| self.loader(&id, &mut model.warnings));
        JavaModel {
            turning_tints: loader.map(|(_, loader)| Arc::clone(&loader.turning_tints)).unwrap_or_default(),
            ..model
        }
    }

    pub(super) fn placeholder_cube(&self) -> Vec<Quad> {
        let face = |side| {
            let corners = cuboid::corners(side, Vec3::ZERO, Vec3::ONE);
            let uvs = corners.map(|corner| cuboid::project(side, corner));
            Quad { cull: Some(side), ..Quad::new(side, corners, uvs, Arc::clone(&self.textures.placeholder)) }
        };
        Direction::ALL.map(face).into()
    }

    /// `id#key` is a model that the file `id` holds under `key`.
    fn model_file(&self, id: &Id) -> Option<Result<Arc<ModelFile>, Warning>> {
        self.java.files.get(id, || {
            let (outer, key) =
                id.as_str().split_once('#').map_or((id.as_str(), None), |(outer, key)| (outer, Some(key)));
            let file = self.stack.find(&Id::new(outer).file("assets", "models", ".json"))?;
            Some(
                self.read_model(id, file, key)
                    .map(Arc::new)
                    .map_err(|fault| fault.warning(Code::BadModel, id)),
            )
        })
    }

    fn read_model(&self, id: &Id, file: PackFile, key: Option<&str>) -> Result<ModelFile, Fault> {
        let inner = |json: &Json| ModelFile::deserialize(json).map_err(|error| file.fault(error));
        let json = || {
            let json: Map<String, Json> = file.json()?;
            let nested = key.map(|key| {
                json.iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(key))
                    .and_then(|(_, json)| json.as_object())
                    .cloned()
            });
            Ok::<_, Fault>(nested.map_or(json, Option::unwrap_or_default))
        };
        let mut model = if key.is_some() { inner(&json()?.into())? } else { file.json()? };
        if let Some(name) = model.loader.as_str().or(model.loader["id"].as_str()).map(Id::new) {
            let (mut json, loader) =
                (json()?, self.loader(&name, &mut Warnings::default()).map(|(_, loader)| loader));
            if let Some(nested) = loader.and_then(|loader| json.get(loader.nested_under.as_ref()?)) {
                model = inner(nested)?;
            }
            for key in loader.iter().flat_map(|loader| &loader.model_keys) {
                json.entry(key).and_modify(|value| {
                    *value = value.as_str().map_or(format!("{id}#{key}"), String::from).into()
                });
            }
            model.loaded_by = Some((name, json));
        }
        if self.stack.data_version().is_some_and(|version| version < EMPTY_ELEMENTS_COUNT_SINCE) {
            model.elements.take_if(|elements| elements.is_empty());
        }
        if model.elements.as_ref().is_some_and(|elements| elements.len() > MAX_ELEMENTS) {
            return Err(file.fault(format!("a model may have {MAX_ELEMENTS} elements at most")));
        }
        Ok(ModelFile { name: file.name(), ..model })
    }

    fn lineage(&self, id: &Id) -> Result<Lineage, Warning> {
        let (mut ids, mut files) = (vec![id.clone()], Vec::<Arc<ModelFile>>::new());
        loop {
            let wanted = &ids[files.len()];
            let Some(file) = self.model_file(wanted).transpose()? else {
                let fault = Fault::lacking(format!("the model {wanted}"));
                let fault =
                    files.last().iter().fold(fault, |fault, child| fault.at("parent").at(&child.name));
                return Err(fault.warning(Code::BadModel, wanted));
            };
            let parent = file.parent.as_deref().filter(|parent| !parent.is_empty()).map(Id::new);
            files.push(file);
            let Some(parent) = parent.filter(|parent| !parent.path().starts_with("builtin/")) else {
                return Ok(Lineage(files));
            };
            if ids.len() > MAX_PARENTS {
                let fault = Fault::new(format!("a model may have {MAX_PARENTS} parents at most"));
                return Err(fault.at(&files[0].name).warning(Code::BadModel, id));
            }
            let is_cycle = ids.contains(&parent);
            ids.push(parent);
            if is_cycle {
                let trail: Vec<_> = ids.iter().map(Id::as_str).collect();
                let fault = Fault::new(format!("the model's parents form a cycle: {}", trail.join(" → ")));
                return Err(fault.at(&files[0].name).warning(Code::BadModel, id));
            }
        }
    }

    /// The textures `layer0` and on, each with its number as its tint index.
    fn sprites(&self, lineage: &Lineage, warnings: &mut Warnings) -> Vec<Quad> {
        let mut quads = Vec::new();
        for layer in 0..16 {
            let Ok(Some(sprite)) = lineage.texture(&format!("layer{layer}")) else { break };
            for mut quad in item::extrude(&self.textures.get(&sprite.id, warnings)) {
                quad.tint_index = Some(layer);
                quad.material.forced_opacity = sprite.force_translucent.then_some(Opacity::Translucent);
                quads.push(quad);
            }
        }
        quads
    }

    fn elements(&self, id: &Id, lineage: &Lineage, warnings: &mut Warnings) -> Vec<Quad> {
        let mut quads = Vec::new();
        for element in lineage.elements() {
            for (&side, face) in &element.faces {
                let texture = match lineage.texture(&face.texture) {
                    Ok(Some(sprite)) => {
                        Ok((self.textures.get(&sprite.id, warnings), sprite.force_translucent))
                    }
                    // Blockbench marks the faces that an author left blank, because they are hidden.
                    Ok(None) if face.texture == "#missing" => continue,
                    Ok(None) => {
                        let fault =
                            Fault::new(format!("the texture variable `{}` is never set", face.texture));
                        Err(fault.at(&lineage.0[0].name).warning(Code::MissingTexture, id))
                    }
                    Err(cycle) => Err(cycle.warning(Code::BadModel, id)),
                };
                let placeholder = || (Arc::clone(&self.textures.placeholder), false);
                let (texture, force_translucent) = warnings.ok(texture).unwrap_or_else(placeholder);
                let quad = quads.push_mut(element.quad(side, face, texture));
                quad.material.forced_opacity = force_translucent.then_some(Opacity::Translucent);
            }
        }
        quads
    }
}
