//! Instructions and rows as text.

use crate::{Field, Instruction, Kind, Machine, Operand, Row};

impl Machine {
    /// An instruction as assembly. Branch targets are relative, as in `.+8`.
    pub fn print(&self, instruction: &Instruction) -> String {
        self.print_with_labels(instruction, |_| None)
    }

    /// An instruction as assembly. `label` may name the target that lies so many bytes away.
    pub fn print_with_labels(
        &self,
        instruction: &Instruction,
        label: impl Fn(i32) -> Option<String>,
    ) -> String {
        let row = self.row(instruction);
        let is_default = |field: &Field| field.decode(0) == Some(instruction.get(field.slot));
        let text = |field: &Field| {
            let value = instruction.get(field.slot);
            let named =
                |name: Option<&str>| name.map_or_else(|| format!("{value:#x}"), str::to_owned);
            match field.kind {
                Kind::Gpr => format!("x{value}"),
                Kind::Wdr => format!("w{value}"),
                Kind::Unsigned { .. } if field.width() > 12 => format!("{value:#x}"),
                Kind::Unsigned { .. } | Kind::Signed { .. } => value.to_string(),
                Kind::Target => label(value).unwrap_or_else(|| format!(".{value:+}")),
                Kind::Csr => named(self.csr(value as u32).map(|csr| csr.name)),
                Kind::Wsr => named(self.wsr(value as u32).map(|wsr| wsr.name)),
                Kind::Choice(_) | Kind::Listed(_) => named(field.spelling(value)),
            }
        };
        let mut operands = row.operands;
        while let [rest @ .., Operand::Optional(last)] = operands
            && is_default(last)
        {
            operands = rest;
        }
        let operands = operands.iter().map(|operand| match operand {
            // Upstream's assembler lets only the optional shifts, which come before a flag group, go.
            Operand::Shifted(register, direction, amount)
                if is_default(direction) && is_default(amount) && row.has_optional_operand() =>
            {
                text(register)
            }
            _ => operand.print(text),
        });
        row.line(text, operands)
    }
}

impl Operand {
    fn print(&self, text: impl Fn(&Field) -> String) -> String {
        match self {
            Self::Plain(field) | Self::Optional(field) => text(field),
            Self::Part(left, right) | Self::Flag(left, right) => {
                format!("{}.{}", text(left), text(right))
            }
            Self::Stepped(register, step) => text(register) + &text(step),
            Self::Address(offset, base, step) => {
                let step = step.as_ref().map(&text).unwrap_or_default();
                format!("{}({}{step})", text(offset), text(base))
            }
            Self::Shifted(register, direction, amount) => {
                format!("{} {} {}", text(register), text(direction), text(amount))
            }
        }
    }
}

impl Row {
    /// How it is written, such as `bn.addi wrd, wrs1, imm, [FG0|FG1]`.
    pub fn syntax(&self) -> String {
        let text = |field: &Field| match field.kind {
            Kind::Choice([("", _), (only, _)]) => format!("[{only}]"),
            Kind::Choice([(only, _)]) => (*only).to_owned(),
            Kind::Choice(choices) => {
                let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
                format!("{{{}}}", names.join("|"))
            }
            _ => field.name.to_owned(),
        };
        let operands = self.operands.iter().map(|operand| match operand {
            Operand::Optional(field) => format!("[{}]", text(field).trim_matches(['{', '}'])),
            _ => operand.print(text),
        });
        self.line(text, operands)
    }

    fn has_optional_operand(&self) -> bool {
        matches!(self.operands.last(), Some(Operand::Optional(_)))
    }

    fn line(
        &self,
        text: impl Fn(&Field) -> String,
        operands: impl Iterator<Item = String>,
    ) -> String {
        let suffix = self.suffix.as_ref().map(text).unwrap_or_default();
        let operands = operands.collect::<Vec<_>>().join(", ");
        format!("{}{suffix} {operands}", self.mnemonic)
            .trim_end()
            .to_owned()
    }
}
