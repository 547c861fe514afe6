//! Two peers in rollback lockstep. Each guesses that the other does nothing, and plays a late input in when it comes.

use std::collections::{BTreeMap, VecDeque};

use siltwater::{Checkpoint, Edit, MaterialId, Result, Scene, Shape, World};

const FRAMES: usize = 300;
const STEPS_A_FRAME: u32 = 4;
const LONGEST_DELAY: usize = 8;

/// What a player does in a frame.
fn input(player: usize, frame: usize) -> Option<Edit> {
    let at = [(40 + frame * 37 % 500) as f32, (60 + frame * 11 % 200) as f32];
    let edit = [Edit::blast(at, 18.0, 8.0), Edit::pour(MaterialId::WATER, Shape::circle(at, 9.0))][player];
    (frame % (17 + 6 * player) == 3).then_some(edit)
}

struct Peer {
    world: World,
    /// By frame, and then by player: both peers must apply them in one order.
    inputs: BTreeMap<(usize, usize), Edit>,
    /// The start of each of the last frames.
    checkpoints: VecDeque<(usize, Checkpoint)>,
    /// The running hash at the end of each frame.
    hashes: Vec<u64>,
    replayed: usize,
}

impl Peer {
    fn new(threads: usize) -> Result<Self> {
        let mut world = Scene::built_in("breach")?.into_world();
        world.set_threads(threads)?;
        Ok(Self { world, inputs: BTreeMap::new(), checkpoints: VecDeque::new(), hashes: Vec::new(), replayed: 0 })
    }

    /// Goes back to the input's frame, if that has been played.
    fn receive(&mut self, frame: usize, player: usize, edit: Edit) {
        self.inputs.insert((frame, player), edit);
        if let Some(nth) = self.checkpoints.iter().position(|(start, _)| *start == frame) {
            self.world.rewind(&self.checkpoints[nth].1);
            self.replayed += self.checkpoints.len() - nth;
            self.checkpoints.truncate(nth);
            self.hashes.truncate(frame);
        }
    }

    fn play_until(&mut self, end: usize) -> Result<()> {
        for frame in self.hashes.len()..end {
            self.checkpoints.push_back((frame, self.world.checkpoint()));
            self.checkpoints.retain(|(start, _)| start + LONGEST_DELAY > frame);
            self.inputs.range((frame, 0)..(frame + 1, 0)).try_for_each(|(_, edit)| self.world.edit(&[*edit]))?;
            (0..STEPS_A_FRAME).for_each(|_| self.world.step());
            self.hashes.push(self.world.hash());
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut peers = [Peer::new(1)?, Peer::new(2)?];
    for now in 0..FRAMES + LONGEST_DELAY {
        for (own, peer) in peers.iter_mut().enumerate() {
            for (frame, player) in (0..FRAMES).flat_map(|frame| [(frame, 0), (frame, 1)]) {
                let delay = if player == own { 0 } else { 1 + frame * 5 % LONGEST_DELAY };
                if let Some(edit) = input(player, frame).filter(|_| frame + delay == now) {
                    peer.receive(frame, player, edit);
                }
            }
            peer.play_until(now + 1)?;
        }
        // A frame that no input can reach any more must be the same for both.
        if let Some(settled) = now.checked_sub(LONGEST_DELAY) {
            assert_eq!(peers[0].hashes[settled], peers[1].hashes[settled], "a desync in frame {settled}");
        }
    }
    let [first, second] = peers;
    assert_eq!(first.world.hash(), second.world.hash());
    println!(
        "both peers end on {:016x}, after replaying {} and {} frames",
        first.world.hash(),
        first.replayed,
        second.replayed
    );
    Ok(())
}
