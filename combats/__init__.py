"""Combat sessions: storage, services, what each audience sees, narration and pages."""
