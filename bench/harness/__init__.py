"""What every suite needs: calling Clave, timing, the table, and building C."""
