//! `EXT_meshopt_compression`, decoded by the reference library.

use serde_json::Value as Json;

/// Fills in the buffers that compressed views stand for.
pub(super) fn decompress(json: &Json, buffers: &mut [Vec<u8>]) {
    let number = |json: &Json| json.as_u64().unwrap_or(0) as usize;
    for view in json["bufferViews"].as_array().into_iter().flatten() {
        let Some(source) = view["extensions"].get("EXT_meshopt_compression") else {
            continue;
        };
        let packed = &buffers[number(&source["buffer"])][number(&source["byteOffset"])..]
            [..number(&source["byteLength"])];
        let count = number(&source["count"]);
        let mut bytes: Vec<u8> = match (
            source["mode"].as_str().unwrap(),
            number(&source["byteStride"]),
        ) {
            ("TRIANGLES", 2) => meshopt::decode_index_buffer::<u16>(packed, count)
                .unwrap()
                .iter()
                .flat_map(|index| index.to_le_bytes())
                .collect(),
            ("TRIANGLES", _) => meshopt::decode_index_buffer::<u32>(packed, count)
                .unwrap()
                .iter()
                .flat_map(|index| index.to_le_bytes())
                .collect(),
            (_, 4) => meshopt::decode_vertex_buffer::<[u8; 4]>(packed, count)
                .unwrap()
                .concat(),
            (_, 8) => meshopt::decode_vertex_buffer::<[u8; 8]>(packed, count)
                .unwrap()
                .concat(),
            (_, _) => meshopt::decode_vertex_buffer::<[u8; 20]>(packed, count)
                .unwrap()
                .concat(),
        };
        for word in bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .filter(|_| source["filter"] == "EXPONENTIAL")
        {
            let stored = i32::from_le_bytes(*word);
            *word = ((stored << 8 >> 8) as f32 * 2_f32.powi(stored >> 24)).to_le_bytes();
        }
        let (buffer, start) = (
            &mut buffers[number(&view["buffer"])],
            number(&view["byteOffset"]),
        );
        buffer.resize(buffer.len().max(start + bytes.len()), 0);
        buffer[start..][..bytes.len()].copy_from_slice(&bytes);
    }
}
