//! Colours, type and spacing.

use egui::{
    Color32, Context, CornerRadius, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle,
    Theme, vec2,
};

pub const PANEL: Color32 = Color32::from_rgb(0x1A, 0x1F, 0x29);
pub const RAISED: Color32 = Color32::from_rgb(0x27, 0x2E, 0x3B);
pub const SUNKEN: Color32 = Color32::from_rgb(0x10, 0x14, 0x1C);
pub const LINE: Color32 = Color32::from_rgb(0x31, 0x39, 0x49);
pub const TEXT: Color32 = Color32::from_rgb(0xE4, 0xE9, 0xF2);
pub const QUIET: Color32 = Color32::from_rgb(0x9A, 0xA5, 0xB8);
pub const ACCENT: Color32 = Color32::from_rgb(0x6C, 0xCB, 0xEB);
pub const CHOSEN: Color32 = Color32::from_rgb(0x1F, 0x5B, 0x75);
/// For what the user has marked or drawn.
pub const MARK: Color32 = Color32::from_rgb(0xF2, 0xB8, 0x62);
pub const PROBLEM: Color32 = Color32::from_rgb(0xFF, 0x94, 0x8A);

pub fn context() -> Context {
    let (context, mut fonts) = (Context::default(), FontDefinitions::default());
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    // Only the fixed-width font has arrows.
    let fixed = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().insert(2, fixed);
    context.set_fonts(fonts);

    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (kind, size) in [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 12.5),
            (TextStyle::Heading, 18.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        spacing.scroll = egui::style::ScrollStyle::solid();
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 6.0), vec2(7.0, 4.0));
        (spacing.interact_size, spacing.window_margin, spacing.combo_height) =
            (vec2(28.0, 26.0), Margin::same(16), 640.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, SUNKEN);
        (visuals.weak_text_color, visuals.window_stroke) = (Some(QUIET), Stroke::new(1.0, LINE));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (CHOSEN, Stroke::new(1.0, TEXT));
        // A blinking cursor would keep a paused window busy.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, Color32::from_rgb(0x36, 0x40, 0x52)),
            (&mut widgets.active, CHOSEN),
            (&mut widgets.open, LINE),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.expansion) = (fill, fill, 0.0);
            (widget.corner_radius, widget.fg_stroke.color, widget.bg_stroke.color) =
                (CornerRadius::same(5), TEXT, LINE);
        }
    });
    context
}
