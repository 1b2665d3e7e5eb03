//! Line information in DWARF.

use gimli::write::{self, Address, AttributeValue, DwarfUnit, EndianVec, LineProgram, LineString};
use gimli::{Encoding, EndianSlice, Format, LittleEndian};

use crate::{Origin, SourceMap};

/// The names and contents of the debug sections.
pub fn write(map: &SourceMap) -> write::Result<Vec<(&'static str, Vec<u8>)>> {
    let Some(first) = map.origins.iter().flatten().next() else {
        return Ok(Vec::new());
    };
    let encoding = Encoding {
        format: Format::Dwarf32,
        version: 4,
        address_size: 4,
    };
    let name = |path: &str| {
        if path.is_empty() {
            "?".into()
        } else {
            path.replace('\0', "?").into_bytes()
        }
    };
    let main_file = name(map.file(*first));
    let here = LineString::String(b".".into());
    let mut program = LineProgram::new(
        encoding,
        Default::default(),
        here,
        None,
        LineString::String(main_file.clone()),
        None,
    );
    let end = 4 * map.origins.len() as u64;
    program.begin_sequence(Some(Address::Constant(0)));
    for (address, origin) in (0..).step_by(4).zip(&map.origins) {
        let Some(origin) = *origin else { continue };
        let file = program.add_file(
            LineString::String(name(map.file(origin))),
            program.default_directory(),
            None,
        );
        let row = program.row();
        (row.address_offset, row.file, row.line) = (address, file, origin.line.into());
        program.generate_row();
    }
    program.end_sequence(end);

    let mut dwarf = DwarfUnit::new(encoding);
    dwarf.unit.line_program = program;
    let root = dwarf.unit.get_mut(dwarf.unit.root());
    root.set(gimli::DW_AT_name, AttributeValue::String(main_file));
    root.set(
        gimli::DW_AT_producer,
        AttributeValue::String(b"rutile".into()),
    );
    root.set(
        gimli::DW_AT_language,
        AttributeValue::Language(gimli::DW_LANG_Mips_Assembler),
    );
    root.set(
        gimli::DW_AT_low_pc,
        AttributeValue::Address(Address::Constant(0)),
    );
    root.set(gimli::DW_AT_high_pc, AttributeValue::Udata(end));
    let mut sections = write::Sections::new(EndianVec::new(LittleEndian));
    dwarf.write(&mut sections)?;
    let mut written = Vec::new();
    sections.for_each(|id, contents| -> write::Result<()> {
        if !contents.slice().is_empty() {
            written.push((id.name(), contents.slice().to_vec()));
        }
        Ok(())
    })?;
    Ok(written)
}

/// The origins of the first `words` instructions.
pub fn read<'b>(
    section: impl Fn(&str) -> Option<&'b [u8]>,
    words: usize,
) -> gimli::Result<SourceMap> {
    let load = |id: gimli::SectionId| {
        gimli::Result::Ok(EndianSlice::new(
            section(id.name()).unwrap_or_default(),
            LittleEndian,
        ))
    };
    let dwarf = gimli::Dwarf::load(load)?;
    let mut map = SourceMap {
        origins: vec![None; words],
        ..SourceMap::default()
    };
    let mut headers = dwarf.units();
    while let Some(header) = headers.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = unit.line_program.clone() else {
            continue;
        };
        let mut rows = program.rows();
        let mut previous: Option<(usize, Origin)> = None;
        while let Some((header, row)) = rows.next_row()? {
            let index = (row.address() / 4).min(words as u64) as usize;
            if let Some((start, origin)) = previous.take().filter(|&(start, _)| start < index) {
                map.origins[start..index].fill(Some(origin));
            }
            let (Some(file), Some(line), false) =
                (row.file(header), row.line(), row.end_sequence())
            else {
                continue;
            };
            let text = |value| {
                dwarf
                    .attr_string(&unit, value)
                    .map(|text| text.to_string_lossy())
            };
            let mut path = text(file.path_name())?.into_owned();
            if let Some(directory) = file
                .directory(header)
                .filter(|_| file.directory_index() != 0 && !path.starts_with('/'))
            {
                path = format!("{}/{path}", text(directory)?);
            }
            let file = map
                .files
                .iter()
                .position(|known| *known == path)
                .unwrap_or_else(|| {
                    map.files.push(path);
                    map.files.len() - 1
                });
            previous = Some((
                index,
                Origin {
                    file: file as u32,
                    line: line.get() as u32,
                    expansion: None,
                },
            ));
        }
    }
    Ok(map)
}
