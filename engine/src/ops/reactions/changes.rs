//! Changes of state: melting, freezing, boiling and condensing. Each keeps the sum of heat, latent heat included.

use siltwater_kernels::cell::{HEAT, Moisture, Nature, Place, QUANTUM, blend};
use siltwater_kernels::solvers::thermal::{Conversion, MOST_PRESSED_GAS, TickRate, Way, boiling_rise, limits};

use super::findings::Happening;
use super::reactant::Reactant;
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::gravity::down_at;
use crate::base::shape::sides_of;
use crate::grid::rounded;
use crate::state::State;

/// Less liquid than this boils off with the rest, if what it lies on has the heat for that.
const LAST_DROP: f32 = 0.05;
/// The most that boils off a cell in a tick, unless it is on a hot solid, where bubbles form freely. If a whole pool flashed
/// at once, it would fire a piston like a gun.
const MOST_FLASHED: f32 = 1.0 / 64.0;

impl State {
    /// The change that matter with some heat is due for.
    pub(super) fn change_due(&self, material: u8, heat: f32) -> Option<Way> {
        let own = self.material(material);
        let [least, most] = limits(own, &self.materials.table, &self.settings);
        own.heated
            .filter(|_| heat > most)
            .map(|_| Way::Heated)
            .or(own.cooled.filter(|_| heat < least).map(|_| Way::Cooled))
    }

    pub(super) fn conversion(&self, material: u8, way: Way) -> Conversion {
        self.materials.latent.conversion(&self.materials.table, material, way, self.settings.ambient)
    }

    /// The heat that warms a cell's matter by a degree.
    pub(super) fn capacity_at(&self, place: Place) -> f32 {
        let Some((chunk, index)) = self.grid.find(place) else { return 0.0 };
        let own = chunk.contents(index).map(|(material, fill)| fill * self.material(material).heat_capacity);
        own.sum::<f32>() + Moisture::of(&chunk.carried(index)).amount
    }

    /// That for its gases.
    pub(super) fn gas_capacity_at(&self, place: Place) -> f32 {
        self.grid.gases(place).map(|(gas, share)| share * self.material(gas).heat_capacity).sum()
    }

    /// The cell must have matter.
    pub(super) fn give_heat(&mut self, place: Place, energy: f32, tick_rate: TickRate) {
        let mut carried = self.grid.carried(place);
        carried[HEAT] += energy / self.capacity_at(place);
        self.grid.set_carried(place, carried, tick_rate);
    }

    /// Of some cells, the one whose matter can take most heat before it reaches a `point`, and that heat. With a `sign` of -1, give.
    fn best_store(&self, places: impl IntoIterator<Item = Place>, point: f32, sign: f32) -> Option<(Place, f32)> {
        let room = |place: Place| (place, sign * (point - self.grid.carried(place)[HEAT]) * self.capacity_at(place));
        let stores = places.into_iter().filter(|&place| !self.grid.is_paused_at(place)).map(room);
        stores.filter(|store| store.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn change_state(&mut self, matter: &mut Reactant) -> Option<Happening> {
        let material = self.material_of_reactant(matter);
        let heat = self.carried_by(matter)[HEAT];
        let way = self.change_due(material, heat)?;
        let into = way.of(self.material(material))?.into.0;
        let [from, to] = [material, into].map(|id| self.material(id).phase);
        if way == Way::Heated && from.is_liquid() && to.is_gas() {
            self.boil(matter, material)?;
        } else if !(to.is_fixed() && matter.loose.is_none() && self.chills_below(matter.place)) {
            let amount = self.available_in(matter, material, to.is_fixed());
            let mut carried = self.draw_from(matter, material, amount);
            carried[HEAT] = self.conversion(material, way).product(carried[HEAT]);
            self.emit_at(matter, Portion { material: into, amount, carried }, from.is_fixed());
        } else {
            return None;
        }
        Some(Happening { kind: EventKind::Changed, material, product: into })
    }

    /// As much boils off as the heat over its point suffices for.
    fn boil(&mut self, liquid: &mut Reactant, material: u8) -> Option<()> {
        let place = liquid.place;
        let own = *self.material(material);
        let change = own.heated?;
        let conversion = self.conversion(material, Way::Heated);
        let heat = self.carried_by(liquid)[HEAT];
        let rise = || boiling_rise(&self.grid.cell(place), &self.materials.table, &self.settings);
        let point = change.at - self.settings.ambient + if liquid.loose.is_none() { rise() } else { 0.0 };
        // A cell's worth takes this with it, counted from the heat that it has.
        let spent = conversion.source(point).max(heat);
        let cost = own.heat_capacity * (spent - heat);
        let all = self.available_in(liquid, material, false);
        let capacity = if liquid.loose.is_some() { all * own.heat_capacity } else { self.capacity_at(place) };
        let spare = capacity * (heat - point);
        if spare <= 0.0 || self.grid.gas_in(place) + all > MOST_PRESSED_GAS {
            return None;
        }
        let solids = sides_of(place).into_iter().filter(|&side| self.grid.matter_at(side).0.is_solid());
        let heater = self.best_store(solids, point, -1.0);
        let most = if heater.is_some() || liquid.loose.is_some() { 1.0 } else { MOST_FLASHED };
        let mut amount = rounded((spare / (own.heat_capacity * (spent - point))).min(most)).max(QUANTUM).min(all);
        let mut owed = amount * cost;
        if let Some((heater, _)) = heater.filter(|heater| all - amount < LAST_DROP && heater.1 >= all * cost) {
            self.give_heat(heater, -all * cost, TickRate::Quick);
            (amount, owed) = (all, 0.0);
        }
        let mut carried = self.draw_from(liquid, material, amount);
        carried[HEAT] = conversion.product(spent);
        match &mut liquid.loose {
            Some(loose) if loose.portion.amount > 0.0 => {
                loose.portion.carried[HEAT] -= owed / (loose.portion.amount * own.heat_capacity)
            }
            None if self.grid.matter_at(place).1 > 0.0 => self.give_heat(place, -owed, TickRate::Quick),
            _ => {}
        }
        self.emit(place, Portion { material: change.into.0, amount, carried }, false);
        self.swell_air(place, change.into.0, amount);
        Some(())
    }

    /// A film on a liquid would freeze first, into crumbs. So it shares its cold with the cell below.
    fn chills_below(&mut self, place @ [x, y]: Place) -> bool {
        let film = self.grid.cell(place);
        let (down, _) = down_at(&self.gravity, place);
        let below = [x + down[0], y + down[1]];
        let pool = self.grid.cell(below);
        let is_film = film.fill < 0.5 && film.phase().flows() && pool.phase().flows() && !self.grid.is_paused_at(below);
        if is_film {
            let mixed = blend(pool.carried, film.carried, film.fill / (film.fill + pool.fill));
            [place, below].into_iter().for_each(|place| self.grid.set_carried(place, mixed, TickRate::Quick));
        }
        is_film
    }

    /// The latent heat warms the vapour up to its point, and then the matter that it touches. As much condenses as those can take.
    pub(super) fn condense(&mut self, place: Place, gas: u8) -> Option<Happening> {
        let change = self.material(gas).cooled?;
        let all = Some(self.available(place, gas, false)).filter(|&amount| amount > 0.0)?;
        let conversion = self.conversion(gas, Way::Cooled);
        let point = change.at - self.settings.ambient;
        let capacity = self.material(change.into.0).heat_capacity;
        let latent = capacity * (conversion.product(point) - point).max(0.0);
        let mut vapour = self.grid.carried_by_gas(place);
        let held = self.gas_capacity_at(place);
        let kept = (held * (point - vapour[HEAT])).clamp(0.0, all * latent);
        let store = self.best_store(sides_of(place).into_iter().chain([place]), point, 1.0);
        // Where matter cools to the air, the boundary does so at once.
        let is_outside = |side: Place| !self.grid.interior().contains(side) || self.grid.is_paused_at(side);
        let is_drained = self.settings.cooling > 0.0 && sides_of(place).into_iter().any(is_outside);
        let passed = if is_drained { f32::MAX } else { store.map_or(0.0, |store| store.1) };
        let amount = if kept + passed >= all * latent { all } else { rounded((kept + passed) / latent).min(all) };
        if amount == 0.0 {
            return None;
        }
        let kept = kept.min(amount * latent);
        vapour[HEAT] += kept / held;
        self.grid.set_carried_by_gas(place, vapour);
        if let Some((store, _)) = store.filter(|_| !is_drained) {
            self.give_heat(store, amount * latent - kept, TickRate::Quick);
        }
        let mut carried = self.draw(place, gas, amount);
        carried[HEAT] = conversion.product(vapour[HEAT]) - latent / capacity;
        self.emit(place, Portion { material: change.into.0, amount, carried }, false);
        Some(Happening { kind: EventKind::Changed, material: gas, product: change.into.0 })
    }
}
