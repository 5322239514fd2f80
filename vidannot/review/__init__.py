"""`vidannot review`: the report, served with editing."""
