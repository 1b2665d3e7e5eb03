//! The order in which to examine a program: each instruction after all that lead to it, and each
//! loop before all that follows it. A poor order costs time and precision, but hides nothing.

use std::collections::HashMap;

use rutile_isa::Op;
use rutile_sim::Image;

/// An instruction, or the top of a hardware loop's body, which each pass goes through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    pub(super) fn at(address: u32) -> Self {
        Self(address / 2)
    }

    pub(super) fn top_of_loop_at(address: u32) -> Self {
        Self(address / 2 + 1)
    }

    pub(super) fn is_top_of_loop(self) -> bool {
        self.0 % 2 == 1
    }

    /// The address of the instruction that runs first from here.
    pub(super) fn address(self) -> u32 {
        4 * self.0.div_ceil(2)
    }
}

/// In [`Site::needs`], the code from here on may end a hardware loop that is under way.
pub(super) const LOOP_STACK: u32 = 1;
/// In [`Site::needs`], it may return. This is also the bit of x1.
pub(super) const CALL_STACK: u32 = 2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    /// Its place in the order, from 1.
    pub(super) rank: u32,
    /// The last rank of the loop that starts here, or 0.
    pub(super) loop_end: u32,
    /// Paths may meet here.
    pub(super) is_junction: bool,
    /// The stacks that the code from here on needs, and the GPRs on whose present values it jumps.
    pub(super) needs: u32,
}

pub(super) struct Order(Vec<Site>);

/// Where control may go from each node. A call also goes on to the next instruction.
struct Graph {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    callees: Vec<Option<usize>>,
}

impl Graph {
    fn of(image: &Image) -> Self {
        let nodes = 2 * image.code().len();
        let mut graph = Self {
            successors: vec![Vec::new(); nodes],
            predecessors: vec![Vec::new(); nodes],
            callees: vec![None; nodes],
        };
        let node =
            |address: u32| Some(address as usize / 2).filter(|&it| it < nodes && it % 2 == 0);
        for decoded in image.code().iter().filter(|it| it.legal) {
            let (i, pc, here) = (
                &decoded.instruction,
                decoded.address,
                decoded.address as usize / 2,
            );
            let (next, target) = (node(pc + 4), node(pc.wrapping_add_signed(i.imm)));
            let mut link = |from: Option<usize>, to: Option<usize>| {
                if let (Some(from), Some(to)) = (from, to) {
                    graph.successors[from].push(to);
                    graph.predecessors[to].push(from);
                }
            };
            match i.op {
                Op::Beq | Op::Bne => [target, next]
                    .into_iter()
                    .for_each(|to| link(Some(here), to)),
                Op::Jal if i.rd == 0 => link(Some(here), target),
                Op::Ecall => {}
                Op::Jalr if i.rd == 0 => {}
                Op::Loop | Op::Loopi => {
                    link(Some(here), Some(here + 1));
                    link(Some(here + 1), next);
                    link(node(pc + 4 * u32::from(i.body)), Some(here + 1));
                }
                _ => link(Some(here), next),
            }
            graph.callees[here] = target.filter(|_| i.op == Op::Jal && i.rd != 0);
        }
        graph
    }

    /// For each node, when a search in depth enters it and when it leaves. It takes callees first, so
    /// that code to which a routine escapes comes after each call of that routine.
    fn search(&self, entry: usize) -> Vec<(u32, u32)> {
        let (mut times, mut clock) = (vec![(0, 0); self.callees.len()], 0);
        let mut tick = || {
            clock += 1;
            clock
        };
        let onwards = |node: usize| self.callees[node].iter().chain(&self.successors[node]);
        for root in [entry].into_iter().chain(0..times.len()) {
            let mut stack = Vec::new();
            let mut next = Some(root);
            loop {
                match next {
                    Some(node) if times.get(node).is_some_and(|it| it.0 == 0) => {
                        times[node].0 = tick();
                        stack.push((node, onwards(node)));
                    }
                    Some(_) => {}
                    None => times[stack.pop().expect("it has just been asked").0].1 = tick(),
                }
                let Some((_, rest)) = stack.last_mut() else {
                    break;
                };
                next = rest.next().copied();
            }
        }
        times
    }

    /// For each node, the first node of the innermost loop around it; and whether it starts a loop.
    fn loops(&self, times: &[(u32, u32)]) -> (Vec<Option<usize>>, Vec<bool>) {
        let nodes = times.len();
        let is_under = |node: usize, head: usize| {
            times[head].0 <= times[node].0 && times[node].1 <= times[head].1
        };
        let (mut parents, mut is_head) = (vec![None; nodes], vec![false; nodes]);
        let mut outermost: Vec<usize> = (0..nodes).collect();
        let mut inner_first = outermost.clone();
        inner_first.sort_by_key(|&node| std::cmp::Reverse(times[node].0));
        for head in inner_first {
            let mut members = self.predecessors[head].clone();
            while let Some(mut node) = members.pop() {
                while outermost[node] != node {
                    outermost[node] = outermost[outermost[node]];
                    node = outermost[node];
                }
                is_head[head] |= is_under(node, head);
                if node != head && is_under(node, head) {
                    (parents[node], outermost[node]) = (Some(head), head);
                    members.extend(&self.predecessors[node]);
                }
            }
        }
        (parents, is_head)
    }
}

impl Order {
    pub(super) fn of(image: &Image, entry: u32) -> Self {
        let graph = Graph::of(image);
        let times = graph.search(entry as usize / 2);
        let (parents, is_head) = graph.loops(&times);
        let mut sites = vec![Site::default(); times.len()];

        let mut last_first: Vec<usize> = (0..times.len()).collect();
        last_first.sort_by_key(|&node| times[node].1);
        let mut members = HashMap::<Option<usize>, Vec<usize>>::new();
        for node in last_first {
            members.entry(parents[node]).or_default().push(node);
        }
        let (mut open, mut rank) = (vec![None], 0);
        while let Some(&head) = open.last() {
            if let Some(node) = members.get_mut(&head).and_then(Vec::pop) {
                rank += 1;
                sites[node].rank = rank;
                open.extend(is_head[node].then_some(Some(node)));
            } else if let Some(Some(head)) = open.pop() {
                sites[head].loop_end = rank;
            }
        }

        for (site, from) in sites.iter_mut().zip(&graph.predecessors) {
            site.is_junction = !matches!(from[..], [only] if graph.successors[only].len() == 1);
        }
        for &callee in graph.callees.iter().flatten() {
            sites[callee].is_junction = true;
        }
        find_needs(image, &graph, &mut sites);
        Self(sites)
    }

    #[inline]
    pub(super) fn site(&self, node: Node) -> Option<&Site> {
        self.0.get(node.0 as usize)
    }
}

fn find_needs(image: &Image, graph: &Graph, sites: &mut [Site]) {
    let (mut hidden, mut bodies_end) = (vec![0; sites.len()], 0);
    let uses_stack_for_data = image.code().iter().any(|it| {
        let is_return = it.instruction.op == Op::Jalr && it.instruction.imm == 0 && !it.pushes;
        it.pops && !is_return
    });
    for decoded in image.code() {
        let (i, here) = (&decoded.instruction, decoded.address as usize / 2);
        sites[here].needs = match i.op {
            Op::Beq | Op::Bne => (1 << i.rs1 | 1 << i.rs2) & !LOOP_STACK,
            Op::Jalr if !decoded.pushes || decoded.pops => 1 << i.rs1 | CALL_STACK | LOOP_STACK,
            Op::Jalr => 1 << i.rs1 & !LOOP_STACK,
            Op::Jal if i.rd > 1 => CALL_STACK | LOOP_STACK,
            _ => 0,
        };
        sites[here].needs |= u32::from(uses_stack_for_data) * CALL_STACK;
        sites[here].needs |= u32::from(decoded.address < bodies_end) * LOOP_STACK;
        if i.op.is_loop() {
            bodies_end = bodies_end.max(decoded.address + 4 * u32::from(i.body) + 4);
            hidden[here] = LOOP_STACK;
        } else if super::step::sets_rd(i.op) {
            hidden[here] = 1 << i.rd & !(CALL_STACK | LOOP_STACK);
        }
    }
    let mut changed: Vec<usize> = (0..sites.len()).collect();
    while let Some(node) = changed.pop() {
        for &before in &graph.predecessors[node] {
            let new = sites[node].needs & !hidden[before] & !sites[before].needs;
            if new != 0 {
                sites[before].needs |= new;
                changed.push(before);
            }
        }
    }
}
